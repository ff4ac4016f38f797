// Writes each file's results as they come, since Jest writes no report of its own after a bail or a crash.
'use strict';
const {appendFileSync} = require('fs');

const log = process.env.SMART_TESTS_LOG;
const write = (event) => appendFileSync(log, `${JSON.stringify(event)}\n`);

module.exports = class {
  constructor() {
    this.finished = 0;
    // Jest sets its exit code as the process exits, over one that a teardown or a reporter has set.
    process.once('beforeExit', () => {
      if (process.exitCode) write({jest: 'error', message: `The exit code was set to ${process.exitCode}`});
    });
  }

  onRunStart() {
    write({jest: 'start'});
  }

  onTestFileStart(test) {
    write({jest: 'running', name: test.path});
  }

  onTestFileResult(test, result) {
    this.finished += 1;
    write({
      jest: 'file',
      name: test.path,
      status: result.testExecError || result.numFailingTests ? 'failed' : 'passed',
      message: result.testExecError ? result.failureMessage || `${result.testExecError.message}` : '',
      startTime: result.perfStats.start,
      endTime: result.perfStats.end,
      assertionResults: result.testResults.map(
        ({ancestorTitles, title, status, duration, failureMessages, invocations}) =>
          ({ancestorTitles, title, status, duration, failureMessages, invocations})),
    });
  }

  onRunComplete(contexts, results) {
    write({jest: 'end', isCutShort: this.finished < results.numTotalTestSuites});
  }
};
