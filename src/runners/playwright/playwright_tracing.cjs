// Has Playwright's workers load the tracer, and makes the log of runners/trace_log.h from their notes.
'use strict';
const {readdirSync, readFileSync, writeFileSync} = require('fs');
const {inFolder} = require('./plugin_call.cjs');

const PRELOAD = `--require=${require.resolve('./playwright_tracer.cjs')}`;

function startTracing() {
  process.execArgv.push(PRELOAD);
}

// Every test is partial, since the code that serves its pages runs in another process.
function writeLog() {
  const notes = readdirSync(inFolder('')).filter((name) => name.startsWith('visits.')).map((name) => readFileSync(inFolder(name), 'utf8'));
  const visits = notes.flatMap((text) => text.split('\n').slice(0, -1)).sort().map((line) => JSON.parse(line));
  const entries = [...visits.map(({file, url}) => ({test: file, urls: [url], partial: true})), {finished: true}];
  writeFileSync(inFolder('trace.visits.jsonl'), entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}

// An error here must not fail the run.
function finishTracing() {
  process.execArgv = process.execArgv.filter((option) => option !== PRELOAD);
  try {
    writeLog();
  } catch (error) {
    console.error(`smart-tests: the traces are not recorded: ${error.message}`);
  }
}

module.exports = {finishTracing, startTracing};
