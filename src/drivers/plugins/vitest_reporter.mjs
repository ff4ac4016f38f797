// It is the only reporter that `run` adds to the command. It starts those of the configuration, which the option has
// replaced, and a JSON reporter. It also writes what the JSON lacks: errors outside tests, and a run that was cut short.
import {existsSync, realpathSync, writeFileSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {pathToFileURL} from 'node:url';

const task = JSON.parse(process.env.SMART_TESTS_TASK);

const failed = (type, name, error) =>
  ({testPathComponents: [{type, name}], status: 'TEST_FAILED', stderr: `${error && (error.stack || error.message)}`});
const tasksOf = (parent) => [parent, ...(parent.tasks || []).flatMap(tasksOf)];
const failedInHook = ({type, result}) => result && (result.errors || []).length && result.state === 'fail' &&
  (type === 'suite' || (task.hasQuarantine && Object.values(result.hooks || {}).includes('run')));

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

export default class {
  async onInit(vitest) {
    this.vitest = vitest;
    const {coverage} = vitest.config;
    if (task.mayExcuse) coverage.reportOnFailure = true;
    if (task.isPartial && coverage.enabled && Object.keys(coverage.thresholds || {}).length) {
      console.error('smart-tests: the coverage threshold is lifted, since not all tests run');
      coverage.thresholds = undefined;
    }
    const builtIn = await builtInReporters();
    const json = new builtIn.json({outputFile: task.report});
    json.writeReport = async (report) => writeFileSync(task.report, report);
    const entries = [...(task.commandHasReporters ? [] : configuredReporters(vitest)), json];
    const reporters = await Promise.all(entries.map((entry) => reporterFrom(entry, vitest, builtIn)));
    vitest.reporters.push(...reporters);
    await Promise.all(reporters.map((reporter) => reporter.onInit && reporter.onInit(vitest)));
  }

  // Before version 3 it has this name, and version 3 calls both.
  onFinished(files, errors) {
    this.onTestRunEnd(files, errors);
  }

  onTestRunEnd(modules, errors = []) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const files = this.vitest.state.getFiles();
    const testCases = errors.map((error) => failed('testsuite', 'unhandled errors', error));
    for (const file of files) {
      const broken = tasksOf(file).slice(1).find(failedInHook);
      if (broken) testCases.push(failed('file', file.filepath, broken.result.errors[0]));
    }
    const failures = files.flatMap(tasksOf).filter(({type, result}) => type !== 'suite' && result && result.state === 'fail');
    const {bail} = this.vitest.config;
    const stoppedEarly = bail && failures.length >= bail ? 'it stops at a failure, as --bail says' : undefined;
    if (testCases.length || stoppedEarly) writeFileSync(task.errors, JSON.stringify({testCases, stoppedEarly}));
    if (!task.mayExcuse || !failures.length || testCases.length) return;
    // Failed tests are taken out of the exit code, so that it shows whether what Vitest checks next fails too.
    process.exitCode = 0;
    process.once('exit', (code) => {
      const message = `The exit code was set to ${code}, as by a coverage threshold or a teardown`;
      const error = failed('testsuite', 'after the tests', {message});
      if (code) writeFileSync(task.errors, JSON.stringify({testCases: [error], stoppedEarly}));
    });
  }
}
