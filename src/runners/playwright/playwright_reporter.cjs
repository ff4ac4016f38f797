// Writes each attempt as it ends, in the terms of Playwright's JSON report. PW_TEST_REPORTER adds it to the user's own.
'use strict';
const {appendFileSync} = require('fs');

const log = process.env.SMART_TESTS_LOG;
const write = (event) => appendFileSync(log, `${JSON.stringify(event)}\n`);
// The tests may start a Playwright of their own.
delete process.env.PW_TEST_REPORTER;

// A test's own location may be in a helper, so the file is that of the suite below its project.
function describe(test) {
  const titles = [test.title];
  let suite = test.parent;
  for (; suite.parent.parent.parent; suite = suite.parent) if (suite.title) titles.unshift(suite.title);
  return {
    id: test.id, file: suite.location.file, titles, tags: test.tags, line: test.location.line,
    projectName: suite.project().name, expectedStatus: test.expectedStatus, status: test.outcome(),
  };
}

const textOf = (error) => ({message: [error.stack || error.message || error.value, error.snippet].filter(Boolean).join('\n\n')});
const hasFailedHook = ({category, error}) => category === 'hook' && Boolean(error);

module.exports = class {
  constructor() {
    write({playwright: 'start'});
  }

  printsToStdio() {
    return false;
  }

  onBegin(config, suite) {
    Object.assign(this, {config, suite});
  }

  onTestBegin(test) {
    write({playwright: 'running', ...describe(test)});
  }

  onTestEnd(test, {status, duration, startTime, errors, stdout, steps}) {
    const result = {
      status, duration, startTime, errors: errors.map(textOf), stdout: stdout.map((text) => ({text: `${text}`})),
      hasFailedHook: steps.some(hasFailedHook),
    };
    write({playwright: 'test', ...describe(test), results: [result]});
  }

  onError(error) {
    write({playwright: 'error', ...textOf(error), location: error.location});
  }

  onEnd() {
    for (const test of this.suite ? this.suite.allTests() : []) write({playwright: 'test', ...describe(test)});
    const failsOnFlakes = (this.config && this.config.failOnFlakyTests) || process.argv.includes('--fail-on-flaky-tests');
    write({playwright: 'end', failsOnFlakes});
  }
};
