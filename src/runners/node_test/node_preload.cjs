// NODE_OPTIONS loads this into every Node that the command starts. In `node --test` it lists the files and replaces
// them, and in each file's process it says which file that is. Elsewhere it does nothing.
'use strict';
const {env, execArgv, execPath} = process;
const ownOptions = (env.NODE_OPTIONS || '').replace(env.SMART_TESTS_ADDED_OPTIONS, '').trim();

// A bare runner finds the files, so that the user's reporters and set-up see nothing of it.
function listing() {
  const typeOptions = [...ownOptions.split(' '), ...execArgv].filter((option) => /^--.*-(strip|transform)-types$/.test(option));
  const {status, output} = require('child_process').spawnSync(execPath, [...typeOptions, '--test', ...process.argv.slice(1)], {
    env: {...env, NODE_OPTIONS: `--require=${JSON.stringify(require.resolve('./node_lister.cjs'))}`, NODE_V8_COVERAGE: ''},
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'], encoding: 'utf8', maxBuffer: Infinity,
  });
  return {
    process: {version: process.versions.node, execArgv, ownOptions, folder: process.cwd(), canRestart: Boolean(process.execve)},
    ...status === 0 ? {files: output[3].split('\n').filter(Boolean)} : {error: (output && output[2]) || 'Node has failed'},
  };
}

function select({selection, options}) {
  if (options && options.length !== execArgv.length) process.execve(execPath, [execPath, ...options, ...selection], env);
  if (selection) process.argv = [execPath, ...selection];
}

// An event's `file` is where its test is defined, which may be a helper. Events reach the runner through this
// serializer.
function nameTheFileInEvents() {
  const entryFile = process.argv[1];
  const {prototype} = require('v8').DefaultSerializer;
  const {writeValue} = prototype;
  prototype.writeValue = function (event) {
    if (event && typeof event.type === 'string' && event.type.startsWith('test:') && event.data) event.data.entryFile = entryFile;
    return writeValue.call(this, event);
  };
}

if (execArgv.includes('--test')) {
  const {taskOrExit, write} = require('./plugin_call.cjs');
  const task = taskOrExit(listing);
  select(task);
  write({node: 'begin'});
  require('./node_processes.cjs').watch(task);
  env.SMART_TESTS_IN_RUNNER = '1';
} else if (env.SMART_TESTS_IN_RUNNER && env.NODE_TEST_CONTEXT) {
  // The tests may start a runner of their own.
  env.NODE_OPTIONS = ownOptions;
  if (!ownOptions) delete env.NODE_OPTIONS;
  for (const name of ['ADDED_OPTIONS', 'CALL', 'IN_RUNNER', 'PROCESS']) delete env[`SMART_TESTS_${name}`];
  nameTheFileInEvents();
}
