// Writes the events of `node --test` as they come. It writes its log itself, since a destination would lag behind a crash.
'use strict';
const {appendFileSync, readFileSync} = require('fs');
const {resolve} = require('path');

const {log} = JSON.parse(readFileSync(process.env.SMART_TESTS_TASK, 'utf8'));
const write = (event) => appendFileSync(log, `${JSON.stringify(event)}\n`);

function describe(error) {
  const cause = error.cause || error;
  return `${cause.stack || cause.message || cause}`;
}

function note({type, data = {}}) {
  const {entryFile, file, name, nesting, line, column, message, details = {}} = data;
  const {error} = details;
  const isNamedAsFile = nesting === 0 && name !== undefined && [file, entryFile].includes(resolve(name));
  write({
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
  });
}

// Node takes a generator for a reporter, also one that prints nothing.
module.exports = async function* (events) {
  write({node: 'begin'});
  for await (const event of events) {
    if (/^test:(dequeue|start|pass|fail|complete|stderr|diagnostic)$/.test(event.type)) note(event);
  }
  write({node: 'end'});
  yield '';
};
