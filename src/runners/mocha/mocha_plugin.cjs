// Lists, leaves out and records tests for `smart-tests run`. Every file is still loaded, since any of them may set up
// hooks or globals for the others.
'use strict';
const {openSync, readFileSync, writeFileSync, writeSync} = require('fs');

const {SMART_TESTS_LIST: list, SMART_TESTS_LOG: log, SMART_TESTS_UNWANTED: unwanted} = process.env;
// It must be the copy that is running, wherever that is installed.
const Mocha = require(Object.keys(require.cache).find((file) => /[/]mocha[/]lib[/]mocha[.]c?js$/.test(file)));
// Tests stub what they like, so these are taken before any has run.
const logFile = log && openSync(log, 'a');
const {stringify} = JSON;
const write = (event) => writeSync(logFile, `${stringify(event)}\n`);

function writeList({suite, options}) {
  if (suite.hasOnly()) suite.filterOnly();
  const files = new Set();
  suite.eachTest((test) => {
    if (!options.grep || options.grep.test(test.fullTitle()) !== Boolean(options.invert)) files.add(test.file);
  });
  writeFileSync(list, [...files].join('\n'));
}

function leaveOut(files, suite) {
  for (const tests of ['tests', '_onlyTests']) suite[tests] = suite[tests].filter((test) => !files.has(test.file));
  for (const inner of suite.suites) leaveOut(files, inner);
}

function record(runner, {bail}) {
  const note = (mocha) => (test, error) => write({
    mocha, file: test.file, name: test.fullTitle(), duration: test.duration, errors: error && `${error.stack || error}`,
  });
  write({mocha: 'start'});
  runner.on('test', note('running')).on('pass', note('passed')).on('fail', note('failed'));
  runner.on('pending', note('skipped')).on('retry', note('retried'));
  runner.on('end', () => write({mocha: 'end', isCutShort: Boolean(bail && runner.failures)}));
}

const {run} = Mocha.prototype;
Mocha.prototype.run = function (done) {
  // The tests may run a Mocha of their own.
  if (!this.isWorker) Mocha.prototype.run = run;
  if (list) {
    writeList(this);
    process.exit(0);
  }
  leaveOut(new Set(readFileSync(unwanted, 'utf8').split('\n')), this.suite);
  const runner = run.call(this, done);
  if (!this.isWorker) record(runner, this.options);
  return runner;
};
