// NODE_OPTIONS loads this into every Node that the command starts. In `node --test` it lists the files or replaces them,
// and in each file's process it says which file that is. Elsewhere it does nothing.
'use strict';
const {appendFileSync, readFileSync, writeFileSync} = require('fs');

const {env, execArgv, execPath} = process;

// A bare runner finds the files, so that the user's reporters and set-up see nothing of it.
function list({files, description}) {
  const {node: version} = process.versions;
  const ownOptions = env.NODE_OPTIONS;
  writeFileSync(description, JSON.stringify({version, execArgv, ownOptions, folder: process.cwd(), canRestart: Boolean(process.execve)}));
  const typeOptions = [...ownOptions.split(' '), ...execArgv].filter((option) => /^--.*-(strip|transform)-types$/.test(option));
  writeFileSync(files, '');
  const {status} = require('child_process').spawnSync(execPath, [...typeOptions, '--test', ...process.argv.slice(1)], {
    env: {...env, NODE_OPTIONS: `--require=${JSON.stringify(__filename)}`, NODE_V8_COVERAGE: ''}, stdio: 'inherit',
  });
  process.exit(status === 0 ? 0 : 1);
}

function select({selection, options}) {
  if (options && options.length !== execArgv.length) process.execve(execPath, [execPath, ...options, ...selection], env);
  if (selection) process.argv = [execPath, ...selection];
}

// An event's `file` is where its test is defined, which may be a helper. Events reach the runner through this serializer.
function nameTheFileInEvents() {
  const entryFile = process.argv[1];
  const {prototype} = require('v8').DefaultSerializer;
  const {writeValue} = prototype;
  prototype.writeValue = function (event) {
    if (event && typeof event.type === 'string' && event.type.startsWith('test:') && event.data) event.data.entryFile = entryFile;
    return writeValue.call(this, event);
  };
}

if (env.SMART_TESTS_TASK) {
  const task = JSON.parse(readFileSync(env.SMART_TESTS_TASK, 'utf8'));
  if (execArgv.includes('--test')) {
    if (!task.files) select(task);
    else if (!env.SMART_TESTS_IN_RUNNER) {
      env.SMART_TESTS_IN_RUNNER = '1';
      list(task);
    }
    env.SMART_TESTS_IN_RUNNER = '1';
  } else if (env.SMART_TESTS_IN_RUNNER && env.NODE_TEST_CONTEXT) {
    if (task.files) {
      appendFileSync(task.files, `${process.argv[1]}\n`);
      process.exit(0);
    }
    // The tests may start a runner of their own.
    env.NODE_OPTIONS = env.NODE_OPTIONS.replace(task.addedOptions, '').trim();
    if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
    delete env.SMART_TESTS_TASK;
    delete env.SMART_TESTS_IN_RUNNER;
    nameTheFileInEvents();
  }
}
