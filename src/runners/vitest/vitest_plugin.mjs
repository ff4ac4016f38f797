// It is the only reporter that `run` adds to the command. It lists the files when Vitest is about to run them, and then
// runs those that the task wants. At the end it writes down the errors outside tests.
import {writeFileSync} from 'node:fs';
import call from './plugin_call.cjs';
import {hasEnded, Log, tasksOf, titlesAbove} from './vitest_log.mjs';
import {startConfiguredReporters} from './vitest_own_reporters.mjs';
import {preload} from './vitest_preload.mjs';

// In version 1 a specification is a pair of a project and a file.
const fileOf = (specification) => specification.moduleId || specification[1];
const hasFailed = ({result}) => Boolean(result) && result.state === 'fail';
const hasErrors = (task) => hasFailed(task) && (task.result.errors || []).length > 0;
const failed = (type, name, error) =>
  ({testPathComponents: [{type, name}], status: 'TEST_FAILED', stderr: `${error && (error.stack || error.message)}`});
const writeErrors = (testCases) => writeFileSync(call.inFolder('errors.json'), JSON.stringify({testCases}));

export default class {
  // Names on the command line cannot select files: each matches every path that contains it, and adds to the user's
  // own.
  onInit(vitest) {
    this.vitest = vitest;
    const {runFiles} = vitest;
    if (!runFiles) this.giveUp();
    vitest.runFiles = async (specifications, ...rest) => {
      if (!this.task) await this.begin(specifications);
      return runFiles.call(vitest, specifications.filter((each) => !this.task.unwanted.has(fileOf(each))), ...rest);
    };
    // If there are no files, older versions call no further hook.
    process.once('exit', () => this.hasListed || call.taskOrExit(() => ({files: []})));
  }

  // The user's reporters start only now, so that a call which runs no test leaves their files alone.
  async begin(specifications) {
    const {vitest} = this;
    this.hasListed = true;
    this.task = call.taskOrExit(() => ({files: specifications.map(fileOf)}));
    this.log = new Log(vitest);
    if (this.task.traceRoot) this.tracing = await this.startTracing(specifications.map(fileOf));
    if (this.task.hasParts) preload(vitest, 'vitest_parts.cjs');
    this.adjustCoverage();
    this.adjustSequencer();
    // Vitest's own bail stops a worker before its next test, but cannot pass over a quarantined one.
    if (this.task.failsFast && !this.hasQuarantine()) for (const {config} of [vitest, ...vitest.projects]) config.bail = 1;
    // This one comes first, so that it does not undo an exit code that another sets.
    vitest.reporters.unshift(...vitest.reporters.splice(vitest.reporters.indexOf(this), 1));
    return this.task.commandHasReporters ? [] : startConfiguredReporters(vitest);
  }

  // A Node that was built without the inspector cannot load the tracer.
  startTracing(files) {
    return import('./vitest_tracing.mjs').then(({startTracing}) => startTracing(this.vitest, this.task, files)).catch(() => undefined);
  }

  giveUp() {
    this.hasListed = true;
    call.taskOrExit(() => ({unsupported: 'this Vitest does not let our plugin choose its files'}));
  }

  hasQuarantine() {
    return Object.keys(this.task.quarantined).length > 0;
  }

  adjustCoverage() {
    const {coverage} = this.vitest.config;
    if (this.task.mayExcuse) coverage.reportOnFailure = true;
    if ((this.task.unwanted.size || this.task.hasParts) && coverage.enabled && Object.keys(coverage.thresholds || {}).length) {
      console.error('smart-tests: the coverage threshold is lifted, since not all tests run');
      coverage.thresholds = undefined;
    }
  }

  // Vitest sorts the files after the global set-up, and just before it starts the workers.
  adjustSequencer() {
    const {task, log, tracing} = this;
    const {sequence} = this.vitest.config;
    sequence.sequencer = class extends sequence.sequencer {
      async sort(specifications) {
        const sorted = task.sorted(await super.sort(specifications), fileOf);
        if (tracing) tracing.endSetUp();
        log.noteWorkers();
        return sorted;
      }
    };
  }

  // A run that has no files comes here without a call of `runFiles`.
  async onTestRunStart(specifications) {
    if (this.task) return;
    if (specifications.length) this.giveUp();
    for (const reporter of await this.begin([])) if (reporter.onTestRunStart) await reporter.onTestRunStart([]);
  }

  onTestModuleQueued({moduleId}) {
    if (this.log) this.log.noteRunning(moduleId);
  }

  // Before version 3, this is the first that is heard of a file.
  onCollected(files = []) {
    for (const file of files) if (this.log && !this.log.written.has(file.id)) this.log.noteRunning(file.filepath);
  }

  onTaskUpdate(updates) {
    if (!this.log) return;
    const {vitest} = this;
    const tasks = updates.map(([id]) => vitest.state.idMap.get(id)).filter(Boolean);
    for (const each of tasks) if (each.filepath && hasEnded(each)) this.log.add(each);
    // The promise waits for the run to end, and so for this hook.
    if (this.task.failsFast && !vitest.isCancelling && tasks.some(this.stopsAt, this)) vitest.cancelCurrentRun('test-failure');
  }

  // A test gets its duration after its last attempt. Until then Vitest may yet retry it, or expect it to fail.
  stopsAt(each) {
    if (each.type === 'suite') return hasErrors(each);
    return hasFailed(each) && each.result.duration !== undefined && this.task.stopsAt(each.file.filepath, titlesAbove(each), each.name);
  }

  // Before version 3 it has this name, and version 3 calls both.
  onFinished(files, errors) {
    this.onTestRunEnd(files, errors);
  }

  onTestRunEnd(modules, errors = []) {
    if (!this.log || this.log.hasRunEnded) return;
    const {config, isCancelling, state} = this.vitest;
    // With `preParse`, Vitest also knows of the files that were left out.
    const files = state.getFiles().filter(({filepath}) => !this.task.unwanted.has(filepath));
    const failures = files.flatMap(tasksOf).filter((each) => each.type !== 'suite' && hasFailed(each));
    const hasBailed = config.bail && failures.length >= config.bail;
    const hasStopped = hasBailed || (isCancelling && this.task.failsFast);
    this.log.end(files, hasStopped ? (this.task.failsFast ? '--fail-fast' : '--bail') : undefined);
    if (this.tracing) this.tracing.finish();
    const outside = [...errors.map((error) => failed('testsuite', 'unhandled errors', error)), ...this.errorsOfFiles(files, errors)];
    if (outside.length) writeErrors(outside);
    else if (this.task.mayExcuse && failures.length) this.watchExitCode();
  }

  *errorsOfFiles(files, errors) {
    const isInHook = ({type, result}) => type === 'suite' || (this.hasQuarantine() && Object.values(result.hooks || {}).includes('run'));
    for (const file of files) {
      const broken = tasksOf(file).slice(1).filter(hasErrors).find(isInHook);
      if (broken) yield failed('file', file.filepath, broken.result.errors[0]);
      // Vitest goes on after a worker has died, and does not say which file that had.
      const hasCrashed = errors.length && !hasEnded(file) && !['skip', 'todo'].includes(file.mode) && !this.vitest.isCancelling;
      if (hasCrashed) yield failed('file', file.filepath, {message: 'Its worker ended while this was running'});
    }
  }

  // Failed tests are taken out of the exit code, so that it shows whether what Vitest checks next fails too.
  watchExitCode() {
    process.exitCode = 0;
    process.once('exit', (code) => {
      const message = `The exit code was set to ${code}, as by a coverage threshold or a teardown`;
      if (code) writeErrors([failed('testsuite', 'after the tests', {message})]);
      // The package manager must not go on to a post script after failed tests.
      if (this.task.hasPostScript) process.exitCode = code || 1;
    });
  }
}
