// Has Jest run only some cases of a file. Its one name pattern is for all files, so each file is given its own.
'use strict';
const {createRequire} = require('module');

// If Jest is not as expected, the files run whole, which loses nothing.
function followParts(scheduler, tests, task) {
  const runners = new Set(tests.map(({context}) => context.config.runner));
  const [runner] = runners;
  if (runners.size !== 1 || !/[/]jest-runner[/]build[/]/.test(runner)) return;
  const {prototype} = createRequire(runner)('jest-worker').Worker;
  const {_callFunctionWithArgs: callWorker} = prototype;
  if (!callWorker) return;
  const plain = scheduler._globalConfig;
  const patternFor = (file) => task.patternFor(file, plain.testNamePattern);
  prototype._callFunctionWithArgs = function (method, first, ...rest) {
    const isTest = first && first.globalConfig === scheduler._globalConfig;
    const own = isTest ? {...first, globalConfig: {...plain, testNamePattern: patternFor(first.path)}} : first;
    return callWorker.call(this, method, own, ...rest);
  };
  // In Jest's own process the files run one after another.
  let running;
  scheduler.addReporter({onTestFileStart: ({path}) => void (running = path)});
  scheduler._globalConfig = {...plain, get testNamePattern() { return patternFor(running); }};
}

module.exports = {followParts};
