// Node loads this into each of Vitest's workers before all else. Unlike a set-up file it does not pass through Vite, so
// no plugin or rule of the project can get in its way.
/* global globalThis */
'use strict';
const vm = require('vm');
const {forgetPreload, Recorder, SCRIPT} = require('./trace_recorder.cjs');

const RUNNER = /[/]node_modules[/](vitest|vite-node|vite|@vitest[/]mocker)[/]/;

function isIsolated({config, ctx}) {
  return config.isolate !== false && ((config.poolOptions || {})[ctx.pool || config.pool] || {}).isolate !== false;
}

function trace() {
  let test;
  let isHooked = false;

  // Vitest looks at source files as it resolves and mocks them. Its pool starts a program to count the processors.
  function counts([caller = ''], file) {
    return file ? !SCRIPT.test(file) || !RUNNER.test(caller) : Boolean(test) || !caller.includes('/node_modules/tinypool/');
  }
  const recorder = new Recorder(counts);

  // Vitest resets its configuration after each file, once all hooks and fixtures have ended and it has taken its own
  // coverage. A test may do so too, and then the record is just saved once more.
  function hookEnd({vi}) {
    isHooked = true;
    recorder.probes.before(vi, 'resetConfig', () => recorder.saveRecord(test));
  }

  recorder.probes.before(vm, 'runInThisContext', (values) => {
    const [code, options] = values;
    const {__vitest_worker__: state, __vitest_index__: api} = globalThis;
    if (!state || !api || !state.filepath || !options || !(options.columnOffset < 0)) return;
    if (!isIsolated(state)) return recorder.probes.stop();
    if (!isHooked) hookEnd(api);
    if (test && test !== state.filepath) recorder.reset();
    test = state.filepath;
    values[0] = recorder.addScript(options.filename, code, -options.columnOffset);
  });
}

forgetPreload(__filename);
try {
  trace();
} catch (error) {
  // The tests run untraced.
}
