// It is all that `run` adds to Jest's options. A sequencer sees the files of all projects before any set-up has run,
// and is no part of the key of Jest's transform cache, as a filter is. This one asks the user's own sequencer, lists
// the files, and hands on those that the task wants.
'use strict';
const {existsSync, readFileSync} = require('fs');
const {inFolder, loadedModule, taskOrExit} = require('./plugin_call.cjs');
const Reporter = require('./jest_reporter.cjs');

function exportOf(packageName, name) {
  const found = loadedModule(new RegExp(`/${packageName}/build/`), (exports) => exports && exports[name]);
  if (!found) throw new Error(`${packageName} has no ${name}`);
  return found[name];
}

// Our option has replaced the user's sequencer, so the configuration is read again without it. Where that cannot be
// done from the process's arguments, the driver has had Jest show it.
async function ownConfig() {
  if (existsSync(inFolder('config.json'))) return JSON.parse(readFileSync(inFolder('config.json'), 'utf8'));
  const {warn} = console;
  // Jest has already shown its warnings about the configuration.
  console.warn = () => {};
  try {
    const argv = await exportOf('jest-cli', 'buildArgv')(process.argv.slice(2));
    delete argv.testSequencer;
    const projects = argv.projects && argv.projects.length ? argv.projects : [process.cwd()];
    return (await exportOf('jest-config', 'readConfigs')(argv, projects)).globalConfig;
  } finally {
    Object.assign(console, {warn});
  }
}

// Jest does not export the class, so one is made to find it.
async function schedulerPrototype() {
  const scheduler = await exportOf('@jest/core', 'createTestScheduler')({reporters: []}, {}, {});
  if (!scheduler.addReporter || !scheduler.scheduleTests || !scheduler._globalConfig) throw new Error('its scheduler has changed');
  return Object.getPrototypeOf(scheduler);
}

// --reporters would replace the user's reporters, and cannot name them again with their options.
function joinScheduler(prototype, task, tracing) {
  const {scheduleTests} = prototype;
  prototype.scheduleTests = function (tests, watcher) {
    prototype.scheduleTests = scheduleTests;
    // The configuration is frozen, but its parts are not.
    const {coverageThreshold} = this._globalConfig;
    if (task.liftsThreshold) for (const name of Object.keys(coverageThreshold)) delete coverageThreshold[name];
    this.addReporter(new Reporter(task, watcher));
    if (task.hasParts) require('./jest_parts.cjs').followParts(this, tests, task);
    if (!tracing) return scheduleTests.call(this, tests, watcher);
    tracing.beginTests();
    return scheduleTests.call(this, tests, watcher).finally(() => tracing.finish());
  };
}

module.exports = class {
  constructor(options) {
    this.options = options;
  }

  async sort(tests) {
    try {
      const own = await ownConfig();
      // Newer versions also hand over the configuration that is in force.
      this.config = {...own, ...(this.options || {}).globalConfig, testSequencer: own.testSequencer};
      this.scheduler = await schedulerPrototype();
      this.load = exportOf('jest-util', 'requireOrImportModule');
    } catch (error) {
      taskOrExit(() => ({unsupported: `our plugin cannot work this Jest: ${error.message}`}));
      throw error;
    }
    this.own = new (await this.load(this.config.testSequencer))(this.options);
    const sorted = await this.own.sort(tests);
    return this.config.onlyFailures ? sorted : this.choose(sorted);
  }

  // Under --onlyFailures, Jest calls this after `sort`.
  async allFailedTests(tests) {
    return this.choose(await this.own.allFailedTests(tests));
  }

  cacheResults(tests, results) {
    return this.own.cacheResults(tests, results);
  }

  // A Node that was built without the inspector cannot load the tracer.
  startTracing(root, tests) {
    try {
      return require('./jest_tracing.cjs').startTracing(root, tests, this.config);
    } catch (error) {
      return undefined;
    }
  }

  choose(tests) {
    const {collectCoverage, coverageThreshold, reporters} = this.config;
    const config = {collectCoverage, coverageThreshold, reporters: (reporters || []).map((entry) => [entry].flat()[0])};
    const task = taskOrExit(() => ({files: tests.map(({path}) => path), config}));
    joinScheduler(this.scheduler, task, task.traceRoot && this.startTracing(task.traceRoot, tests));
    return task.sorted(tests.filter(({path}) => !task.unwanted.has(path)), ({path}) => path);
  }
};
