// Writes each file's results as they come, since Jest writes no report of its own after a bail or a crash.
'use strict';
const {now, write} = require('./plugin_call.cjs');

module.exports = class {
  // `watcher` is Jest's means of interrupting a run.
  constructor(task, watcher) {
    Object.assign(this, {task, watcher, finished: 0, startTimes: new Map()});
    // Jest sets its exit code as the process exits, over one that a teardown or a reporter has set.
    process.once('beforeExit', () => {
      if (process.exitCode) write({jest: 'error', message: `The exit code was set to ${process.exitCode}`});
    });
  }

  onRunStart() {
    write({jest: 'start'});
  }

  onTestFileStart(test) {
    this.startTimes.set(test, now());
    write({jest: 'running', name: test.path});
  }

  async onTestFileResult(test, result) {
    this.finished += 1;
    write({
      jest: 'file',
      name: test.path,
      status: result.testExecError || result.numFailingTests ? 'failed' : 'passed',
      message: result.testExecError ? result.failureMessage || `${result.testExecError.message}` : '',
      // Jest's own start comes after the file's environment has been made, so it only stands in for ours.
      startTime: this.startTimes.get(test) || result.perfStats.start,
      endTime: result.perfStats.end || now(),
      assertionResults: result.testResults.map(
        ({ancestorTitles, title, status, duration, failureMessages, invocations}) =>
          ({ancestorTitles, title, status, duration, failureMessages, invocations})),
    });
    const stops = ({status, ancestorTitles, title}) => status === 'failed' && this.task.stopsAt(test.path, ancestorTitles, title);
    // Unlike a bail, this lets Jest go on to write its reports and to run the global teardown.
    if (this.task.failsFast && (result.testExecError || result.testResults.some(stops))) await this.watcher.setState({interrupted: true});
  }

  onRunComplete(contexts, results) {
    const option = this.watcher.isInterrupted() ? '--fail-fast' : '`bail`';
    write({jest: 'end', stoppedBy: this.finished < results.numTotalTestSuites ? option : undefined});
  }
};
