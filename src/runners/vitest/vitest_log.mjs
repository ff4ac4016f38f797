// Writes each file's results as they come, in the form of our log for Jest.
import call from './plugin_call.cjs';

export const tasksOf = (parent) => [parent, ...(parent.tasks || []).flatMap(tasksOf)];
export const titlesAbove = ({suite}) => suite && !suite.filepath ? [...titlesAbove(suite), suite.name] : [];
export const hasEnded = ({result}) => Boolean(result) && ['pass', 'fail', 'skip'].includes(result.state);
const messagesOf = ({errors = []}) => errors.map((error) => `${error.stack || error.message}`);

// A test that Vitest has not got to is "pending". Once it is stopping, it marks such tests as skipped.
function caseOf(test, isStopping) {
  const result = test.result || {};
  const statuses = {pass: 'passed', fail: 'failed', skip: isStopping ? 'pending' : 'skipped', todo: 'todo'};
  const status = statuses[result.state || test.mode] || 'pending';
  return {ancestorTitles: titlesAbove(test), title: test.name, status, duration: result.duration, failureMessages: messagesOf(result), meta: {}};
}

export class Log {
  constructor(vitest) {
    this.vitest = vitest;
    this.written = new Set();
    this.workerStarts = new Set();
    call.write({jest: 'start'});
  }

  noteWorkers() {
    if (!this.hasWorkers) call.write({jest: 'workers', startTime: call.now()});
    this.hasWorkers = true;
  }

  noteRunning(name) {
    call.write({jest: 'running', name});
  }

  // A worker that runs several files gives each of them the very same times for its own start.
  timeOf({prepareDuration = 0, environmentLoad = 0, setupDuration = 0, collectDuration = 0, result}) {
    const workerStart = prepareDuration + environmentLoad;
    const isFirst = !this.workerStarts.has(workerStart);
    this.workerStarts.add(workerStart);
    return (isFirst ? workerStart : 0) + setupDuration + collectDuration + (result.duration || 0);
  }

  add(file) {
    const {isCancelling} = this.vitest;
    const result = file.result || {};
    const cases = tasksOf(file).filter(({type}) => type !== 'suite').map((test) => caseOf(test, isCancelling));
    const isUnreached = isCancelling && !cases.length && result.state !== 'fail';
    if (this.written.has(file.id) || isUnreached) return;
    this.written.add(file.id);
    const endTime = call.now();
    call.write({
      jest: 'file',
      name: file.filepath,
      status: result.state === 'fail' ? 'failed' : 'passed',
      message: messagesOf(result).join('\n'),
      ...!this.hasRunEnded && {startTime: endTime - this.timeOf(file), endTime},
      assertionResults: cases,
    });
  }

  end(files, stoppedBy) {
    this.hasRunEnded = true;
    for (const file of files) this.add(file);
    call.write({jest: 'end', stoppedBy});
  }
}
