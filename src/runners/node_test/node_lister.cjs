// Makes a bare `node --test` name its files on descriptor 3, and run none of them.
'use strict';
const {writeSync} = require('fs');
const {resolve} = require('path');
const {ChildProcess} = require('child_process');

// A file's process starts only if this Node has another way to start it. The listing must then fail, and run no test.
if (!process.execArgv.includes('--test')) process.exit(1);

const {spawn} = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  writeSync(3, `${resolve(options.args.at(-1))}\n`);
  return spawn.call(this, {...options, file: '/bin/sh', args: ['sh', '-c', ':']});
};
