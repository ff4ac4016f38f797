// Starts the reporters of Vitest's configuration, which our --reporter option has replaced.
import {existsSync, realpathSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {pathToFileURL} from 'node:url';

// They are those of the Vitest that is running, and have moved from one of its files to another.
async function builtInReporters() {
  for (const name of ['node.js', 'reporters.js']) {
    const file = join(dirname(realpathSync(process.argv[1])), 'dist', name);
    const reporters = existsSync(file) && (await import(pathToFileURL(file))).ReportersMap;
    if (reporters) return reporters;
  }
  throw new Error('smart-tests cannot find the reporters of this Vitest');
}

function configuredReporters(vitest) {
  const configured = [((vitest.vite || vitest.server).config.test || {}).reporters || []].flat();
  if (configured.length) return configured;
  return process.env.GITHUB_ACTIONS === 'true' ? ['default', 'github-actions'] : ['default'];
}

async function reporterFrom(entry, vitest, builtIn) {
  const [name, options = {}] = [entry].flat();
  if (typeof name !== 'string') return name;
  if (builtIn[name]) return new builtIn[name](options);
  const id = name === 'html' ? '@vitest/ui/reporter' : name.startsWith('.') ? resolve(vitest.config.root, name) : name;
  const module = await (vitest.import ? vitest.import(id) : vitest.runner.executeId(id));
  return new module.default(options);
}

export async function startConfiguredReporters(vitest) {
  const builtIn = await builtInReporters();
  const reporters = await Promise.all(configuredReporters(vitest).map((entry) => reporterFrom(entry, vitest, builtIn)));
  vitest.reporters.push(...reporters);
  await Promise.all(reporters.map((reporter) => reporter.onInit && reporter.onInit(vitest)));
  return reporters;
}
