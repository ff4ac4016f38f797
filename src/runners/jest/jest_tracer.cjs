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
  const recorder = new Recorder(counts);
  const {probes, settings} = recorder;
  // Jest's own copy of the fs module may have been made before the probes were in place.
  probes.before(createRequire(settings.runtime)('graceful-fs'), 'readFileSync', ([place]) => probes.noteRead(place));

  // The first of the `values` is the code.
  function add(values, id, prefix = 0) {
    if (typeof id === 'string') values[0] = recorder.addScript(id, values[0], prefix);
  }
  probes.before(vm, 'compileFunction', (values) => values[2] && values[2].parsingContext && add(values, values[2].filename));
  probes.before(vm, 'Script', (values) => WRAPPER.test(values[0]) && add(values, values[1].filename, WRAPPER.exec(values[0])[0].length));
  probes.before(vm, 'SourceTextModule', (values) => values[1] && add(values, values[1].identifier));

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
