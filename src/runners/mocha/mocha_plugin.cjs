// Lists, leaves out and records tests for `smart-tests run`. Every file is still loaded, since any of them may set up
// hooks or globals for the others. That does not hold in parallel mode, where each file runs by itself.
'use strict';
const {resolve} = require('path');
const {loadedModule, now, taskOrExit, write} = require('./plugin_call.cjs');

const Mocha = loadedModule(/[/]mocha[/]lib[/]mocha[.]c?js$/);
const suitesIn = (suite) => [suite, ...suite.suites.flatMap(suitesIn)];

// This leaves the suites as they are, since Mocha must still find a `.only` that is forbidden.
function testsToRun(suite, isNarrowed = suite.hasOnly()) {
  if (!isNarrowed) return suitesIn(suite).flatMap(({tests}) => tests);
  if (suite._onlyTests.length) return suite._onlyTests;
  return suite.suites.filter((inner) => suite._onlySuites.includes(inner) || inner.hasOnly()).flatMap((inner) => testsToRun(inner));
}

// In parallel mode the main process loads no file, and so cannot tell which of them have tests.
function listingOf({suite, options}) {
  if (options.parallel && !suite.total()) return {isParallel: true};
  const isWanted = (test) => !options.grep || options.grep.test(test.fullTitle()) !== Boolean(options.invert);
  return {files: [...new Set(testsToRun(suite).filter(isWanted).map(({file}) => file))]};
}

function obey(mocha, task) {
  const root = mocha.suite;
  const isWanted = ({file}) => !task.unwanted.has(file);
  for (const suite of suitesIn(root)) {
    suite.tests = suite.tests.filter(isWanted);
    suite._onlyTests = suite._onlyTests.filter(isWanted);
    if (task.bails !== null) suite.bail(task.bails);
  }
  if (task.bails !== null) mocha.options.bail = task.bails;
  // The files of --file are there to run before all others.
  for (const file of mocha.options.file || []) task.ranks.delete(resolve(file));
  for (const list of ['suites', 'tests']) root[list] = task.sorted(root[list], ({file}) => file);
  if (mocha.options.parallel) mocha.files = task.sorted(mocha.files.filter((file) => isWanted({file})));
}

const writeSpan = (file, startTime, workerIndex) => write({mocha: 'span', file, startTime, endTime: now(), workerIndex});

// Loading is the same whatever is selected, so it counts as Mocha's start. A file's own cost is its hooks and its
// tests.
function recordSpans(runner) {
  let startTime;
  const isOutermost = ({parent}) => parent && parent.root;
  const start = (each) => { if (isOutermost(each)) startTime = now(); };
  const end = (each) => { if (isOutermost(each) && startTime) writeSpan(each.file, startTime, 0); };
  runner.on('suite', start).on('suite end', end);
  runner.on('test', start).on('test end', (test) => test.pending || end(test));
}

function record(runner, {bail}, task) {
  const note = (mocha) => (test, error) => write({
    mocha, file: test.file, name: test.fullTitle(), duration: test.duration, errors: error && `${error.stack || error}`,
  });
  const option = task.failsFast ? '--fail-fast' : '--bail';
  write({mocha: 'start'});
  runner.on('test', note('running')).on('pass', note('passed')).on('fail', note('failed'));
  runner.on('pending', note('skipped')).on('retry', note('retried'));
  runner.on('end', () => write({mocha: 'end', stoppedBy: bail && runner.failures ? option : undefined}));
}

const {loadFilesAsync, run} = Mocha.prototype;
const loadTimes = new WeakMap();

Mocha.prototype.loadFilesAsync = function (...options) {
  loadTimes.set(this, now());
  return loadFilesAsync.apply(this, options);
};

// A worker makes a new Mocha for each file.
function runInWorker(mocha, done) {
  return run.call(mocha, done).on('end', () => writeSpan(mocha.files[0], loadTimes.get(mocha), process.pid));
}

Mocha.prototype.run = function (done) {
  if (this.isWorker) return runInWorker(this, done);
  // The tests may run a Mocha of their own.
  Object.assign(Mocha.prototype, {loadFilesAsync, run});
  const task = taskOrExit(() => listingOf(this));
  obey(this, task);
  const runner = run.call(this, done);
  record(runner, this.options, task);
  if (!runner.isParallelMode()) recordSpans(runner);
  return runner;
};
