// What the plugins of all JavaScript runners share: the listing that they give, the task that they get, and their log.
//
// A listing has `files`, or else `unsupported` with the reason why the plugin cannot work this runner. A task has:
//   unwanted     The files to leave out. Any other file runs, whether or not it was listed.
//   parts        For each file that runs only in part, the `names` of the cases to run or, if `isRest`, to leave out.
//   order        The files in the order in which they are to run, or none if the runner's own order is to stay.
//   failsFast    Whether to stop at the first failure that no quarantine may excuse.
//   quarantined  For each file with a quarantine, texts of which each covered case has one in its name.
//   traceRoot    The folder whose code is to be traced, or "".
/* global Atomics, SharedArrayBuffer */
'use strict';
// Tests stub what they like, so these are taken before any has run.
const {existsSync, openSync, readFileSync, renameSync, writeFileSync, writeSync} = require('fs');
const {dirname, join} = require('path');
const {stringify} = JSON;
const {now} = Date;

const inFolder = (name) => join(dirname(__dirname), name);
const POLL_MILLISECONDS = 4;

class Task {
  constructor(fields) {
    Object.assign(this, fields);
    this.unwanted = new Set(fields.unwanted);
    this.ranks = new Map(fields.order.map((file, n) => [file, n + 1]));
  }

  // A file that has no place in the order is new to us, and so comes first.
  sorted(items, fileOf = (file) => file) {
    const rankOf = (item) => this.ranks.get(fileOf(item)) || 0;
    return [...items].sort((a, b) => rankOf(a) - rankOf(b));
  }

  get hasParts() {
    return Object.keys(this.parts).length > 0;
  }

  takes(file, name) {
    const part = this.parts[file];
    return !part || part.names.includes(name) !== part.isRest;
  }

  // The same as a regular expression, which also keeps to the user's `own`. Older runners put a space before a name.
  patternFor(file, own) {
    const part = this.parts[file];
    if (!part) return own;
    const names = part.names.map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
    return `^(?${part.isRest ? '!' : '='} ?(?:${names.join('|') || '(?!)'})$)[^]*?(?:${own || ''})`;
  }

  stopsAt(file, suites, title) {
    const name = `${suites.join(' ')}::${title}`;
    return this.failsFast && !(this.quarantined[file] || []).some((text) => name.includes(text));
  }
}

function pause() {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MILLISECONDS);
  } catch (error) {
    // A page's thread, as in Electron, may not wait in that way.
    require('child_process').spawnSync('sleep', [`${POLL_MILLISECONDS / 1000}`]);
  }
}

// Returns the task if it is there and asks for tests.
function givenTask() {
  const text = existsSync(inFolder('task')) && readFileSync(inFolder('task'), 'utf8');
  return text ? new Task(JSON.parse(text)) : undefined;
}

// Returns the task, or undefined if no test is to run. `list` is called only if the task is not there yet. The wait
// blocks, so that nothing in the runner goes on meanwhile.
function awaitTask(list) {
  if (!existsSync(inFolder('task'))) {
    writeFileSync(inFolder('listing.new'), stringify(list()));
    renameSync(inFolder('listing.new'), inFolder('listing'));
  }
  while (!existsSync(inFolder('task'))) {
    if (!existsSync(`/proc/${process.env.SMART_TESTS_PROCESS}`)) return undefined;
    pause();
  }
  return givenTask();
}

const taskOrExit = (list) => awaitTask(list) || process.exit(0);

let log;
function write(event) {
  if (log === undefined) log = openSync(inFolder('results.jsonl'), 'a');
  writeSync(log, `${stringify(event)}\n`);
}

// Returns the exports of a module that the runner has loaded. That is the copy in use, wherever it is installed.
function loadedModule(pattern, isWanted = () => true) {
  const files = Object.keys(require.cache).filter((file) => pattern.test(file));
  return files.map((file) => require.cache[file].exports).find(isWanted);
}

module.exports = {awaitTask, givenTask, inFolder, loadedModule, now, taskOrExit, write};
