// Has Vitest's workers load the tracer, and finds the files that all tests depend on.
import {resolve} from 'node:path';
import call from './plugin_call.cjs';
import writer from './trace_writer.cjs';

const serverOf = (project) => project.vite || project.server;

// In the vm pools and in a browser, modules are not run in a way that the tracer sees.
function preloadTracer(vitest) {
  const option = `--require=${call.inFolder('node_modules/vitest_tracer.cjs')}`;
  const addTo = (options = {}) => Object.assign(options, {execArgv: [...options.execArgv || [], option]});
  if (parseInt(vitest.version) >= 4) {
    for (const {config} of vitest.projects) if (config.isolate && ['forks', 'threads'].includes(config.pool)) addTo(config);
  } else {
    const {poolOptions = {}} = vitest.config;
    vitest.config.poolOptions = {...poolOptions, forks: addTo(poolOptions.forks), threads: addTo(poolOptions.threads)};
  }
}

// These run in the main process, or in a worker before its test file is known.
function earlyModulesOf({config}) {
  const {globalSetup, environment, runner, diff, snapshotSerializers, snapshotEnvironment} = config;
  return [globalSetup, environment, runner, diff, snapshotSerializers, snapshotEnvironment].flat()
    .filter((name) => typeof name === 'string').map((name) => resolve(config.root, name));
}

function sharedFilesOf(project) {
  const server = serverOf(project);
  const graphs = server.environments ? Object.values(server.environments).map(({moduleGraph}) => moduleGraph) : [server.moduleGraph];
  const early = earlyModulesOf(project);
  const modules = new Set(graphs.flatMap((graph) => early.flatMap((file) => [...graph.getModulesByFile(file) || []])));
  for (const module of modules) for (const imported of module.importedModules) modules.add(imported);
  return [...[...modules].map(({file}) => file), ...server.config.configFileDependencies || []];
}

class Tracing extends writer.TracedRun {
  constructor(vitest, root, files) {
    const {enabled, provider} = vitest.config.coverage;
    super(files, {root, sharesCoverage: Boolean(enabled) && provider !== 'istanbul'});
    this.vitest = vitest;
    preloadTracer(vitest);
  }

  finish() {
    const projects = [this.vitest, ...this.vitest.projects];
    this.writeLog(() => ({
      shared: projects.flatMap(sharedFilesOf),
      ignoresTypes: !projects.some(({config}) => config.typecheck && config.typecheck.enabled),
    }));
  }
}

export const startTracing = (vitest, task, files) => writer.canTrace() ? new Tracing(vitest, task.traceRoot, files) : undefined;
