// Lists the files, and writes each attempt as it ends, in the terms of Playwright's JSON report. PW_TEST_REPORTER adds
// it to the user's own reporters.
'use strict';
const {awaitTask, givenTask, loadedModule, now, write} = require('./plugin_call.cjs');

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

// Taken out of its suite, a case of another part does not count as skipped in the user's reports.
function dropOtherParts(tests, task) {
  for (const test of tests) {
    const {file, titles} = describe(test);
    if (!task.takes(file, titles.join(' › '))) test.parent._entries = test.parent._entries.filter((entry) => entry !== test);
  }
}

// Playwright has no option for an order, or for the cases of one file. It plans each project's work by its `allTests`.
function followTask(task) {
  const classIn = (exports) => exports && (exports.Suite || (exports.test || {}).Suite);
  const Suite = classIn(loadedModule(/[/](playwright|@playwright[/]test)[/]lib[/]common[/](test|index)[.]js$/, classIn));
  if (!Suite) return;
  const {allTests} = Suite.prototype;
  Suite.prototype.allTests = function () {
    if (this._type !== 'project') return allTests.call(this);
    if (task.hasParts && this._entries) dropOtherParts(allTests.call(this), task);
    return task.sorted(allTests.call(this), (test) => describe(test).file);
  };
}

module.exports = class {
  constructor() {
    write({playwright: 'start'});
    this.failures = 0;
    this.task = givenTask();
    if (this.task && (this.task.order.length || this.task.hasParts)) followTask(this.task);
  }

  printsToStdio() {
    return false;
  }

  // Newer versions still run teardown projects after a stop, but only if they know beforehand that there is a limit.
  async preprocess({config}) {
    if (this.task && this.task.failsFast && !config.maxFailures) config.maxFailures = Number.MAX_SAFE_INTEGER;
  }

  onBegin(config, suite) {
    Object.assign(this, {config, suite});
    this.task = awaitTask(() => ({files: [...new Set(suite.allTests().map((test) => describe(test).file))]}));
    // An exit would skip the global teardown.
    if (!this.task && !process.argv.includes('--list')) process.emit('SIGINT');
    this.tracing = this.task && this.task.traceRoot && require('./playwright_tracing.cjs');
    if (this.tracing) this.tracing.startTracing();
  }

  onTestBegin(test) {
    write({playwright: 'running', ...describe(test)});
  }

  onTestEnd(test, {status, duration, startTime, errors, stdout, steps, workerIndex, retry}) {
    const result = {
      status, duration, startTime, endTime: now(), workerIndex, errors: errors.map(textOf), stdout: stdout.map((text) => ({text: `${text}`})),
      hasFailedHook: steps.some(hasFailedHook),
    };
    const described = describe(test);
    write({playwright: 'test', ...described, results: [result]});
    if (described.status !== 'unexpected' || retry < test.retries) return;
    // Playwright counts quarantined failures too, and compares its count with the limit just after this hook.
    this.failures += 1;
    if (this.task && this.task.stopsAt(described.file, [], described.titles.join(' › '))) this.config.maxFailures = this.failures;
  }

  onError(error) {
    write({playwright: 'error', ...textOf(error), location: error.location});
  }

  onEnd() {
    for (const test of this.suite ? this.suite.allTests() : []) write({playwright: 'test', ...describe(test)});
    const failsOnFlakes = (this.config && this.config.failOnFlakyTests) || process.argv.includes('--fail-on-flaky-tests');
    for (const file of Object.keys(this.task ? this.task.parts : {})) {
      if (this.suite && !this.suite.allTests().some((test) => describe(test).file === file)) write({playwright: 'empty', file});
    }
    write({playwright: 'end', failsOnFlakes});
    if (this.tracing) this.tracing.finishTracing();
  }
};
