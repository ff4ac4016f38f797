// Has Vitest run only some cases of a file. Its one name pattern is for all files, so each worker loads this before all
// else, and sets the pattern as it comes to a file. In a pool that does not load it the files run whole.
/* global globalThis */
'use strict';
const vm = require('vm');
const {givenTask} = require('./plugin_call.cjs');

const task = givenTask();
const ownPatterns = new WeakMap();
const {runInThisContext} = vm;

process.execArgv = process.execArgv.filter((option) => option !== `--require=${__filename}`);
vm.runInThisContext = function (...values) {
  const {config, filepath} = globalThis.__vitest_worker__ || {};
  if (config && filepath) {
    if (!ownPatterns.has(config)) ownPatterns.set(config, config.testNamePattern);
    const own = ownPatterns.get(config);
    config.testNamePattern = task.parts[filepath] ? new RegExp(task.patternFor(filepath, own && own.source), own && own.flags) : own;
  }
  return runInThisContext.apply(this, values);
};
