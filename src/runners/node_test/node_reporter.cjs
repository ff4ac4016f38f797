// Writes the events of `node --test` as they come. It writes its log itself, since a destination would lag behind a
// crash.
'use strict';
const {resolve} = require('path');
const {STAND_IN, stop} = require('./node_processes.cjs');
const {givenTask, write} = require('./plugin_call.cjs');

const task = givenTask();
// For each file, the titles of the tests that have started and not ended, the outermost first.
const openTitles = new Map();

function describe(error) {
  const cause = error.cause || error;
  return `${cause.stack || cause.message || cause}`;
}

// A file without a quarantine stops the run by its exit code. In any other file it matters which test has failed.
function stopAtFailure({node, file, name, nesting, isFile, isSkipped, failureType}) {
  const suites = (openTitles.get(file) || []).slice(0, nesting);
  if (node === 'start') openTitles.set(file, [...suites, name]);
  const hasFailedItself = node === 'fail' && !isFile && !isSkipped && failureType !== 'subtestsFailed';
  if (hasFailedItself && task.stopsAt(file, suites, name)) stop();
}

function note({type, data = {}}) {
  const {entryFile, file, name, nesting, line, column, message, details = {}} = data;
  if (name === STAND_IN) return;
  const {error} = details;
  const isNamedAsFile = nesting === 0 && name !== undefined && [file, entryFile].includes(resolve(name));
  const event = {
    node: type.replace('test:', ''),
    file: resolve(entryFile || file || ''),
    // The runner has a test of its own for each file's process. A hook of the whole file has that name too.
    isFile: isNamedAsFile && line === 1 && column === 1,
    isFileHook: isNamedAsFile && error !== undefined && error.failureType === 'hookFailed',
    isSuite: details.type === 'suite',
    isSkipped: [data.skip, data.todo].some((reason) => reason !== undefined && reason !== false),
    name,
    nesting,
    message,
    duration: details.duration_ms,
    ...error && {errors: describe(error), failureType: error.failureType, exitCode: error.exitCode, signal: error.signal},
  };
  write(event);
  stopAtFailure(event);
}

// Node takes a generator for a reporter, also one that prints nothing.
module.exports = async function* (events) {
  for await (const event of events) {
    if (/^test:(dequeue|start|pass|fail|complete|stderr|diagnostic)$/.test(event.type)) note(event);
  }
  write({node: 'end'});
  yield '';
};
