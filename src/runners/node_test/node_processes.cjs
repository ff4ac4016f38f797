// Times the process of each file, and starts no more of them after a stop. Node has no way to stop that keeps its
// reports whole, so each file that is left gets a stand-in, which shows in them as a skipped test.
'use strict';
const {ChildProcess, spawnSync} = require('child_process');
const {writeFileSync} = require('fs');
const {resolve} = require('path');
const {inFolder, now, write} = require('./plugin_call.cjs');

const STAND_IN = 'not run, because of smart-tests --fail-fast';
let hasStopped = false;
let standInOutput;

// The form of a process's events differs between versions, so a real one makes them, once.
function standInFor({envPairs}) {
  if (!standInOutput) {
    const context = envPairs.find((pair) => pair.startsWith('NODE_TEST_CONTEXT=')).split('=')[1];
    const script = `require('node:test').skip(${JSON.stringify(STAND_IN)})`;
    standInOutput = inFolder('stand_in');
    writeFileSync(standInOutput, spawnSync(process.execPath, ['-e', script], {env: {NODE_TEST_CONTEXT: context}}).stdout);
  }
  return {file: '/bin/sh', args: ['sh', '-c', 'cat "$0"', standInOutput]};
}

function stop() {
  hasStopped = true;
}

function watch(task) {
  const {spawn} = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    // A reporter or a global set-up may start programs too.
    const isOfFile = options.file === process.execPath && options.envPairs.some((pair) => pair.startsWith('NODE_TEST_CONTEXT='));
    if (!isOfFile) return spawn.call(this, options);
    const file = resolve(options.args.at(-1));
    if (hasStopped) {
      write({node: 'unreached', file});
      return spawn.call(this, {...options, ...standInFor(options)});
    }
    const startTime = now();
    this.once('exit', (code) => {
      write({node: 'span', file, startTime, endTime: now()});
      if (code !== 0 && task.failsFast && !task.quarantined[file]) stop();
    });
    return spawn.call(this, options);
  };
}

module.exports = {STAND_IN, stop, watch};
