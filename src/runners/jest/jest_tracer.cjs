// Traces the test files that Jest runs in this process. Node loads it into each worker before all else.
'use strict';
const {createRequire} = require('module');
const vm = require('vm');
const {forgetPreload, Recorder, SCRIPT} = require('./trace_recorder.cjs');

// What these read is cached for later test files, so it says nothing about the one that happens to come first.
const TOOL = /[/]node_modules[/](@jest[/](transform|source-map)|jest-haste-map|jest-resolve|source-map-support)[/]/;
const LOADER = /[/]node_modules[/]jest-(runtime|runner)[/]/;
const WRAPPER = /^[(][{]"Object[.]<anonymous>":function[(][^)]*[)][{]/;

// The loader reads each module anew for each test file. A script is followed once it is compiled, but JSON is only read.
function counts(callers, file) {
  if (callers.some((caller) => TOOL.test(caller))) return false;
  return !file || !SCRIPT.test(file) || !LOADER.test(callers.find((caller) => !caller.includes('/graceful-fs/')));
}

function trace() {
  const recorder = new Recorder({counts, isReused: true});
  const {probes, settings} = recorder;
  // Jest's own copy of the fs module may have been made before the probes were in place.
  probes.before(createRequire(settings.runtime)('graceful-fs'), 'readFileSync', ([place]) => probes.noteRead(place));

  const add = (id, code, prefix = 0) => typeof id === 'string' && recorder.addScript(id, code, prefix);
  probes.before(vm, 'compileFunction', ([code, , options = {}]) => options.parsingContext && add(options.filename, code));
  probes.before(vm, 'Script', ([code, options]) => WRAPPER.test(code) && add(options.filename, code, WRAPPER.exec(code)[0].length));
  probes.before(vm, 'SourceTextModule', ([code, options = {}]) => add(options.identifier, code));

  const ended = new WeakSet();
  const Runtime = require(settings.runtime).default;
  probes.before(Runtime.prototype, 'teardown', (values, runtime) => {
    if (ended.has(runtime)) return;
    ended.add(runtime);
    recorder.saveRecord(runtime._testPath);
    recorder.reset();
    recorder.releaseMemory();
  });
  // Jest 27 starts a process as it is loaded.
  recorder.reset();
}

forgetPreload(__filename);
try {
  trace();
} catch (error) {
  // The tests run untraced.
}
