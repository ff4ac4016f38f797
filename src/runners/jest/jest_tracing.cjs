// Has Jest and its workers load the tracer. The projects' configuration stays as it is, since it is a part of the key
// of Jest's transform cache.
'use strict';
const childProcess = require('child_process');
const {Session} = require('inspector');
const {before} = require('./trace_probes.cjs');
const {canTrace, TracedRun} = require('./trace_writer.cjs');

const TRACER = require.resolve('./jest_tracer.cjs');
const WORKER = /[/]jest-worker[/]build[/](workers[/])?processChild[.]js$/;
// Any other transformer may check types, as ts-jest does.
const DROPS_TYPES = /[/](babel-jest|@swc[/]jest|esbuild-jest|@sucrase[/]jest-plugin|next[/]dist[/]build[/]swc)[/]/;

// Unlike `require.cache`, this has ES modules too.
function scriptsOfThisProcess() {
  const urls = [];
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({params}) => urls.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  return urls.filter((url) => url.startsWith('file:'));
}

class Tracing extends TracedRun {
  constructor(root, tests, {collectCoverage, coverageProvider}) {
    const runtime = Object.keys(require.cache).find((file) => file.endsWith('/jest-runtime/build/index.js'));
    super(tests.map(({path}) => path), {root, runtime, sharesCoverage: Boolean(collectCoverage) && coverageProvider === 'v8'});
    const transforms = [...new Set(tests.map(({context}) => context.config))].flatMap(({transform}) => transform || []);
    const isForTypes = (pattern) => ['a.ts', 'a.tsx'].some((name) => new RegExp(pattern).test(`${root}/${name}`));
    this.ignoresTypes = transforms.every(([pattern, file]) => !isForTypes(pattern) || DROPS_TYPES.test(file));
  }

  // By now the configuration and the global set-up have run, and no test has.
  beginTests() {
    this.endSetUp();
    try {
      this.shared = scriptsOfThisProcess();
    } catch (error) {
      // The tests run untraced.
      return;
    }
    require(TRACER);
    before(childProcess, 'fork', ([program, , options]) => {
      if (WORKER.test(program) && options && Array.isArray(options.execArgv)) options.execArgv.push(`--require=${TRACER}`);
    });
  }

  finish() {
    this.writeLog(() => ({shared: this.shared, ignoresTypes: this.ignoresTypes}));
  }
}

// V8 holds on to what it has covered, which Jest would report as a leak.
function startTracing(root, tests, config) {
  const detectsLeaks = tests.some(({context}) => context.config.detectLeaks);
  return canTrace() && !detectsLeaks ? new Tracing(root, tests, config) : undefined;
}

module.exports = {startTracing};
