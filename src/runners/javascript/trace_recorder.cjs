// Records, in the process that runs a test file, which scripts it loads and which of their functions V8 executes.
//
// A record knows functions by their offsets in the transformed code. That code is saved once for all workers, and
// trace_writer.cjs turns the offsets into lines when the run has ended.
'use strict';
// Tests stub what they like, so these are taken before any has run.
const {createHash, randomBytes} = require('crypto');
const {closeSync, existsSync, openSync, readFileSync, renameSync, writeSync} = require('fs');
const inspector = require('inspector');
const {getHeapStatistics} = require('v8');
const {inFolder} = require('./plugin_call.cjs');
const {Probes, Repository} = require('./trace_probes.cjs');
const {stringify} = JSON;
const {post} = inspector.Session.prototype;

const FOLDER = inFolder('tracing');
const SCRIPT = /[.][cm]?[jt]sx?$/;
// These hold code too, but its lines cannot be placed.
const COMPONENT = /[.](astro|coffee|marko|mdx|svelte|vue)$/;
const MOST_HELD_BYTES = Math.min(256 * 1024 * 1024, getHeapStatistics().heap_size_limit / 8);

const newName = () => randomBytes(8).toString('hex');

// `writeFileSync` would call whatever a test has put in the place of `openSync`.
function save(name, value) {
  const draft = `${FOLDER}/draft.${newName()}`;
  const bytes = Buffer.from(stringify(value));
  const file = openSync(draft, 'w');
  for (let done = 0; done < bytes.length;) done += writeSync(file, bytes, done);
  closeSync(file);
  renameSync(draft, `${FOLDER}/${name}`);
}

// A process that a test forks would inherit the option that has loaded the tracer.
function forgetPreload(file) {
  const at = process.execArgv.indexOf(`--require=${file}`);
  if (at >= 0) process.execArgv.splice(at, 1);
}

class Recorder {
  // Probes explains `counts`.
  constructor(counts) {
    this.settings = JSON.parse(readFileSync(`${FOLDER}/settings`, 'utf8'));
    this.repository = new Repository(this.settings.root);
    this.probes = new Probes(this.repository, counts);
    this.compiled = new Set();
    this.native = new Set(); // Node has loaded these itself, and keeps them for later test files.
    this.reset();
    this.overhear();
  }

  reset() {
    Object.assign(this, {name: newName(), scripts: new Map(), components: new Set(), hasCoverage: false});
    this.probes.reset();
  }

  // A session within the process answers at once.
  ask(method, parameters) {
    let answer;
    post.call(this.session, method, parameters, (error, result) => answer = {error, result});
    if (answer.error) throw answer.error;
    return answer.result;
  }

  startCoverage() {
    if (this.isCovering || this.settings.sharesCoverage) return;
    if (!this.session) {
      this.session = new inspector.Session();
      this.session.connect();
    }
    this.ask('Profiler.enable');
    this.ask('Profiler.startPreciseCoverage', {callCount: false, detailed: false});
    this.isCovering = true;
    this.heapAtStart = getHeapStatistics().used_heap_size;
  }

  // While V8 collects coverage it frees nothing that has run, so the test files of a process would add up.
  releaseMemory() {
    if (!this.isCovering || getHeapStatistics().used_heap_size - this.heapAtStart < MOST_HELD_BYTES) return;
    this.ask('Profiler.stopPreciseCoverage');
    this.isCovering = false;
    post.call(this.session, 'HeapProfiler.collectGarbage');
  }

  // Taking the coverage resets V8's counters. So if the user's own tool collects it, we read the answers that it gets.
  overhear() {
    const hear = (answer) => this.guarded(() => answer && this.addCoverage(answer.result));
    const apply = (method, session, [name, ...rest]) => {
      if (this.isCovering && /PreciseCoverage$/.test(name)) this.probes.isPartial = true;
      if (name !== 'Profiler.takePreciseCoverage') return Reflect.apply(method, session, [name, ...rest]);
      const listening = (callback) => (error, answer) => {
        hear(answer);
        callback(error, answer);
      };
      return Reflect.apply(method, session, [name, ...rest.map((value) => typeof value === 'function' ? listening(value) : value)]);
    };
    // node:inspector/promises is built on this method when it is first loaded, which is later.
    inspector.Session.prototype.post = new Proxy(post, {apply});
  }

  // An error of ours must not reach the test.
  guarded(work) {
    try {
      work();
    } catch (error) {
      this.probes.isPartial = true;
    }
  }

  // The runner is about to compile `code`, whose first `prefix` characters are its own wrapper. This returns the code to
  // compile. V8 reports a function only once, so a comment keeps it from reusing the script of an earlier test file.
  addScript(id, code, prefix) {
    const [path, query] = id.split('?');
    const file = id.startsWith('/') && (this.repository.fileAt(id) || this.repository.fileAt(path));
    if (!file) return code;
    this.startCoverage();
    const marked = this.isCovering ? `${code}\n// ${this.name}` : code;
    this.compiled.add(file);
    if (COMPONENT.test(file)) {
      this.components.add(file);
    } else if (query !== undefined || !SCRIPT.test(file)) {
      this.probes.read.add(file);
    } else if (!this.scripts.has(file)) {
      this.scripts.set(file, {code, prefix, length: marked.length, functions: new Map(), isCovered: false});
    } else if (this.scripts.get(file).code !== code) {
      this.scripts.get(file).isAmbiguous = true;
    }
    return marked;
  }

  addCoverage(results) {
    this.hasCoverage = true;
    for (const {url, functions} of results) {
      const file = /^(file:|[/])/.test(url) && this.repository.fileAt(url);
      if (!file) continue;
      if (!this.compiled.has(file)) this.native.add(file);
      const script = this.scripts.get(file);
      if (!script) continue;
      for (const {functionName, ranges: [{startOffset, endOffset, count}]} of functions) {
        const key = `${startOffset} ${endOffset}`;
        if (count || !script.functions.has(key)) script.functions.set(key, [startOffset, endOffset, functionName, count > 0]);
        if (!count || startOffset || functionName) continue;
        // Unless V8 has seen the script itself run, it may have missed calls. One of another length is another copy.
        if (endOffset === script.length) script.isCovered = true;
        else if (script.prefix) script.isAmbiguous = true;
      }
    }
  }

  savedScript(file, {code, prefix, functions}) {
    const name = `script.${createHash('sha1').update(file).update(code).digest('hex')}`;
    if (!existsSync(`${FOLDER}/${name}`)) save(name, {code, prefix});
    return {file, name, functions: [...functions.values()]};
  }

  // It may be called again before `reset`, and then replaces the record. If it fails, the test has no trace.
  saveRecord(test) {
    this.guarded(() => {
      if (this.isCovering) this.addCoverage(this.ask('Profiler.takePreciseCoverage').result);
      if (!this.hasCoverage) return;
      const scripts = [];
      const whole = [...this.components, ...this.native, ...this.repository.requiredFiles()];
      for (const [file, script] of this.scripts) {
        if (script.isCovered && !script.isAmbiguous) scripts.push(this.savedScript(file, script));
        else whole.push(file);
      }
      save(`record.${this.name}`, {test, scripts, whole, read: [...this.probes.read], isPartial: this.probes.isPartial});
    });
  }
}

module.exports = {COMPONENT, FOLDER, forgetPreload, Recorder, SCRIPT};
