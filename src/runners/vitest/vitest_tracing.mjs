// Has Vitest's workers load the tracer, and finds the files that all tests depend on.
import {resolve} from 'node:path';
import writer from './trace_writer.cjs';
import {preload} from './vitest_preload.mjs';

const serverOf = (project) => project.vite || project.server;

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
    preload(vitest, 'vitest_tracer.cjs', ({isolate}) => isolate);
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
