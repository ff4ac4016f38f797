// Tells a tracer when this process reads a file of the repository, or does something that cannot be followed.
'use strict';
const childProcess = require('child_process');
const fs = require('fs');
const {syncBuiltinESMExports} = require('module');
const net = require('net');
// Tests stub what they like, so these are taken before any has run.
const {resolve} = require('path');
const {fileURLToPath} = require('url');
const {readdirSync, realpathSync: {native: realPath}} = fs;
const {apply} = Reflect;
const RealError = Error;

const READS = ['access', 'copyFile', 'createReadStream', 'exists', 'lstat', 'open', 'openAsBlob', 'opendir', 'readdir', 'readFile', 'stat'];
// A server on any other port may be running the project's code.
const DATABASE_PORTS = [1433, 3306, 5432, 5672, 6379, 9200, 11211, 27017];

// Calls `see` before each call of a method, with the arguments for it to read or change. A proxy keeps the
// method's name and properties.
function before(owner, name, see) {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply(method, self, values) {
      see(values, self);
      return apply(method, self, values);
    },
    construct(type, values, newTarget) {
      see(values);
      return Reflect.construct(type, values, newTarget);
    },
  });
}

// The files of the calls that have led here, the innermost first. It is undefined while V8 is formatting another stack.
function callers() {
  const {prepareStackTrace, stackTraceLimit} = RealError;
  Object.assign(RealError, {prepareStackTrace: (error, sites) => sites, stackTraceLimit: Infinity});
  try {
    const {stack} = new RealError();
    if (!Array.isArray(stack)) return undefined;
    return stack.map((site) => site.getScriptNameOrSourceURL()).filter((file) => file && !file.startsWith('node:') && !file.startsWith(__dirname));
  } finally {
    Object.assign(RealError, {prepareStackTrace, stackTraceLimit});
  }
}

class Repository {
  constructor(root) {
    this.root = `${root}/`;
    this.known = new Map();
  }

  // Gives the real path for a path or a URL, or "" if that is not one of the project's own files.
  fileAt(place) {
    if (typeof place !== 'string' && !(place && place.href) && !Buffer.isBuffer(place)) return '';
    const text = `${place}`;
    const key = text.startsWith('/') || text.startsWith('file:') ? text : resolve(text);
    if (!this.known.has(key)) this.known.set(key, this.lookUp(key));
    return this.known.get(key);
  }

  lookUp(place) {
    try {
      const real = realPath(place.startsWith('file:') ? fileURLToPath(place) : place);
      const isOwn = `${real}/`.startsWith(this.root) && !/[/](node_modules|[.]git)[/]/.test(`${real}/`.slice(this.root.length - 1));
      return isOwn ? real : '';
    } catch (error) {
      return '';
    }
  }

  requiredFiles() {
    return Object.keys(require.cache).map((file) => this.fileAt(file)).filter(Boolean);
  }
}

function treeAt(path) {
  try {
    const below = readdirSync(path, {withFileTypes: true});
    return [path].concat(...below.map((entry) => entry.isDirectory() ? treeAt(`${path}/${entry.name}`) : `${path}/${entry.name}`));
  } catch (error) {
    return [path];
  }
}

class Probes {
  // `counts(callers, file)` tells the tests' doings from the runner's. It gets no file for a process or a connection.
  constructor(repository, counts) {
    Object.assign(this, {repository, counts});
    this.reset();
    for (const owner of [fs, fs.promises]) this.watchReads(owner);
    this.watchProcesses();
    this.watchConnections();
    syncBuiltinESMExports();
  }

  reset() {
    Object.assign(this, {read: new Set(), servers: new Set(), isPartial: false});
  }

  // An error of ours must not reach the test.
  before(owner, name, see) {
    before(owner, name, (values, self) => {
      try {
        if (this.counts) see(values, self);
      } catch (error) {
        this.isPartial = true;
      }
    });
  }

  stop() {
    this.counts = undefined;
  }

  noteRead(place, filesOf = (file) => [file]) {
    const file = this.repository.fileAt(place);
    if (!file || (this.read.has(file) && filesOf !== treeAt)) return;
    // A stack is formatted with the help of source files, whose text the test does not get.
    const stack = callers();
    if (stack && this.counts(stack, file)) for (const each of filesOf(file)) this.read.add(each);
  }

  noteEscape() {
    if (!this.isPartial) this.isPartial = this.counts(callers() || []);
  }

  watchReads(owner) {
    for (const ending of ['', 'Sync']) {
      for (const name of READS) this.before(owner, name + ending, ([place]) => this.noteRead(place));
      this.before(owner, `cp${ending}`, ([place]) => this.noteRead(place, treeAt));
    }
  }

  watchProcesses() {
    const escape = () => this.noteEscape();
    this.before(childProcess.ChildProcess.prototype, 'spawn', escape);
    for (const name of ['execFileSync', 'execSync', 'spawnSync']) this.before(childProcess, name, escape);
    this.before(require('worker_threads'), 'Worker', escape);
  }

  // A server that the test has started in this process is traced with it.
  watchConnections() {
    this.before(net.Server.prototype, 'listen', (values, server) => this.servers.add(server));
    this.before(net.Socket.prototype, 'connect', (values) => {
      const [first] = [values[0]].flat();
      const target = `${typeof first === 'object' ? first.path || first.port : first}`;
      const isOwn = [...this.servers].map((server) => server.address()).some((address) => address && `${address.port || address}` === target);
      if (!isOwn && !DATABASE_PORTS.includes(Number(target))) this.noteEscape();
    });
  }
}

module.exports = {before, Probes, Repository};
