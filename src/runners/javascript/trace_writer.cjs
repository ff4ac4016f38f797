// Prepares a traced run in the runner's main process, and makes one log of its workers' records at the end.
// runners/trace_log.h has the format of the log.
'use strict';
const {mkdirSync, readdirSync, readFileSync, writeFileSync} = require('fs');
const {inFolder} = require('./plugin_call.cjs');
const {linesOfFunctions} = require('./trace_lines.cjs');
const {Probes, Repository} = require('./trace_probes.cjs');
const {COMPONENT, FOLDER, SCRIPT} = require('./trace_recorder.cjs');

// A test may read one of these, but the runner's tools apply it to all the others too.
const CONFIGURATION = /[/](package[.]json|[jt]sconfig[^/]*[.]json|[.]babelrc[^/]*|[.]swcrc|[.]env[^/]*)$/;
const LAST_LINE = 2 ** 31 - 1;

const load = (name) => JSON.parse(readFileSync(`${FOLDER}/${name}`, 'utf8'));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

class Log {
  constructor() {
    Object.assign(this, {lines: [], functionCount: 0, scripts: new Map(), wholeFiles: new Map()});
  }

  add(entry) {
    this.lines.push(`${JSON.stringify(entry)}\n`);
  }

  // Returns the number of the first function.
  declare(file, functions) {
    this.add({file, functions});
    this.functionCount += functions.length;
    return this.functionCount - functions.length;
  }

  // V8 tells of an inner function only where the outer one has run, so the uses of a script know different ones.
  declareScript(uses) {
    const [{file, name}] = uses;
    const functions = [...new Map(uses.flatMap((use) => use.functions).map((each) => [`${each[0]} ${each[1]}`, each]))];
    try {
      const source = readFileSync(file, 'utf8');
      const lines = linesOfFunctions(file, source, load(name), functions.map(([, each]) => each));
      if (!lines) return;
      const first = this.declare(file, lines.filter(Boolean));
      const numbers = new Map(functions.filter((each, n) => lines[n]).map(([key], n) => [key, first + n]));
      // Vite puts the files that match a glob into the code, so a new one would change the script unseen.
      this.scripts.set(name, {numbers, hasGlob: source.includes('import.meta.glob')});
    } catch (error) {
      // The file is gone or its map is damaged, so it counts as a whole.
    }
  }

  // One function stands for all of such a file. It shows that code has run, in case that code was built from other files.
  wholeFile(file) {
    if (!this.wholeFiles.has(file)) this.wholeFiles.set(file, this.declare(file, [[1, LAST_LINE]]));
    return this.wholeFiles.get(file);
  }

  addTest({test, scripts, whole, read, isPartial}) {
    const placed = scripts.filter(({name}) => this.scripts.has(name));
    const unplaced = [...new Set([...whole, ...scripts.filter(({name}) => !this.scripts.has(name)).map(({file}) => file)])];
    const unplacedCode = unplaced.filter((file) => SCRIPT.test(file) || COMPONENT.test(file));
    const ran = placed.flatMap(({name, functions}) =>
      functions.filter(([, , , hasRun]) => hasRun).map(([start, end]) => this.scripts.get(name).numbers.get(`${start} ${end}`)));
    this.add({
      test,
      ran: [...ran.filter((number) => number !== undefined), ...unplacedCode.map((file) => this.wholeFile(file))],
      read: [...new Set([...read, ...unplaced])],
      loaded: [...placed.map(({file}) => file), ...unplacedCode],
      partial: isPartial || placed.some(({name}) => this.scripts.get(name).hasGlob),
    });
  }
}

class TracedRun {
  // `files` has a test file once for each project that runs it. The recorders get the `settings`.
  constructor(files, settings) {
    this.runs = groupBy(files, (file) => file);
    this.repository = new Repository(settings.root);
    mkdirSync(FOLDER);
    writeFileSync(`${FOLDER}/settings`, JSON.stringify(settings));
    // Until the tests start, what the project's code does here is its global set-up.
    this.setUp = new Probes(this.repository, (callers) => callers.some((file) => this.repository.fileAt(file)));
  }

  endSetUp() {
    this.setUp.stop();
  }

  // `describe` gives the files that all tests share, and whether the runner ignores types. An error here must not fail
  // the run.
  writeLog(describe) {
    try {
      this.writeRecords(describe());
    } catch (error) {
      console.error(`smart-tests: the traces are not recorded: ${error.message}`);
    }
  }

  writeRecords({shared, ignoresTypes}) {
    const all = readdirSync(FOLDER).filter((name) => name.startsWith('record.')).map(load);
    // A file that one of its projects has run untraced must have no trace at all.
    const records = [...groupBy(all, ({test}) => test)].filter(([test, group]) => group.length === (this.runs.get(test) || []).length)
      .sort(([one], [other]) => one < other ? -1 : 1).flatMap(([, group]) => group);
    if (!records.length) return;
    const log = new Log();
    for (const uses of groupBy(records.flatMap(({scripts}) => scripts), ({name}) => name).values()) log.declareScript(uses);
    for (const record of records) log.addTest(record);
    const configuration = records.flatMap(({read, whole}) => [...read, ...whole]).filter((file) => CONFIGURATION.test(file));
    const loaded = shared.map((file) => this.repository.fileAt(file)).filter(Boolean);
    const read = [...loaded, ...this.repository.requiredFiles(), ...this.setUp.read, ...configuration];
    log.add({import: '', read: [...new Set(read)], partial: this.setUp.isPartial});
    log.add({finished: true, isolated: true, ignores_types: ignoresTypes});
    writeFileSync(inFolder('trace.tests.jsonl'), log.lines.join(''));
  }
}

// A tool such as c8 has Node itself take V8's counters, which cannot be shared.
const canTrace = () => !process.env.NODE_V8_COVERAGE;

module.exports = {canTrace, TracedRun};
