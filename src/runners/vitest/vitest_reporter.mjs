// It is the only reporter that `run` adds to the command. It starts those of the configuration, which the option has
// replaced, and leaves out the unwanted files. It writes each file's results as they come, in the form of our log for
// Jest, and at the end the errors outside tests.
import {appendFileSync, existsSync, readFileSync, realpathSync, writeFileSync} from 'node:fs';
import {dirname, join, resolve} from 'node:path';
import {pathToFileURL} from 'node:url';

const task = JSON.parse(readFileSync(process.env.SMART_TESTS_TASK, 'utf8'));
const write = (event) => appendFileSync(task.log, `${JSON.stringify(event)}\n`);

const failed = (type, name, error) =>
  ({testPathComponents: [{type, name}], status: 'TEST_FAILED', stderr: `${error && (error.stack || error.message)}`});
const tasksOf = (parent) => [parent, ...(parent.tasks || []).flatMap(tasksOf)];
const failedInHook = ({type, result}) => result && (result.errors || []).length && result.state === 'fail' &&
  (type === 'suite' || (task.hasQuarantine && Object.values(result.hooks || {}).includes('run')));

const messagesOf = ({errors = []}) => errors.map((error) => `${error.stack || error.message}`);
const titlesAbove = ({suite}) => suite && !suite.filepath ? [...titlesAbove(suite), suite.name] : [];
const hasEnded = ({result}) => Boolean(result) && ['pass', 'fail', 'skip'].includes(result.state);

// A test that Vitest has not got to is "pending".
function caseOf(test) {
  const result = test.result || {};
  const status = {pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'todo'}[result.state || test.mode] || 'pending';
  return {ancestorTitles: titlesAbove(test), title: test.name, status, duration: result.duration, failureMessages: messagesOf(result), meta: {}};
}

function eventOf(file) {
  const result = file.result || {};
  return {
    jest: 'file',
    name: file.filepath,
    status: result.state === 'fail' ? 'failed' : 'passed',
    message: messagesOf(result).join('\n'),
    startTime: 0,
    endTime: (file.collectDuration || 0) + (result.duration || 0),
    assertionResults: tasksOf(file).filter(({type}) => type !== 'suite').map(caseOf),
  };
}

// Names on the command line cannot do this: each matches every path that contains it, and adds to the user's own.
function leaveOut(unwanted, project) {
  const {globTestFiles} = project;
  const wanted = (files) => files.filter((file) => !unwanted.has(file));
  project.globTestFiles = async (...filters) => {
    const found = await globTestFiles.apply(project, filters);
    if (Array.isArray(found)) return wanted(found);
    return {...found, testFiles: wanted(found.testFiles), typecheckTestFiles: wanted(found.typecheckTestFiles)};
  };
}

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
    this.written = new Set();
    write({jest: 'start'});
    for (const project of vitest.projects) leaveOut(new Set(task.unwanted), project);
    const {coverage} = vitest.config;
    if (task.mayExcuse) coverage.reportOnFailure = true;
    if (task.unwanted.length && coverage.enabled && Object.keys(coverage.thresholds || {}).length) {
      console.error('smart-tests: the coverage threshold is lifted, since not all tests run');
      coverage.thresholds = undefined;
    }
    const builtIn = await builtInReporters();
    const entries = task.commandHasReporters ? [] : configuredReporters(vitest);
    const reporters = await Promise.all(entries.map((entry) => reporterFrom(entry, vitest, builtIn)));
    // This one comes first, so that it does not undo an exit code that another sets.
    vitest.reporters.unshift(...vitest.reporters.splice(vitest.reporters.indexOf(this), 1));
    vitest.reporters.push(...reporters);
    await Promise.all(reporters.map((reporter) => reporter.onInit && reporter.onInit(vitest)));
  }

  onTestModuleQueued({moduleId}) {
    write({jest: 'running', name: moduleId});
  }

  // Before version 3, this is the first that is heard of a file.
  onCollected(files = []) {
    for (const file of files) if (!this.written.has(file.id)) write({jest: 'running', name: file.filepath});
  }

  onTaskUpdate(updates) {
    const tasks = updates.map(([id]) => this.vitest.state.idMap.get(id));
    tasks.filter((each) => each && each.filepath && hasEnded(each)).forEach(this.writeFile, this);
  }

  writeFile(file) {
    if (!this.written.has(file.id)) write(eventOf(file));
    this.written.add(file.id);
  }

  // Before version 3 it has this name, and version 3 calls both.
  onFinished(files, errors) {
    this.onTestRunEnd(files, errors);
  }

  onTestRunEnd(modules, errors = []) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const files = this.vitest.state.getFiles();
    files.forEach(this.writeFile, this);
    write({jest: 'end'});
    const testCases = errors.map((error) => failed('testsuite', 'unhandled errors', error));
    for (const file of files) {
      const broken = tasksOf(file).slice(1).find(failedInHook);
      if (broken) testCases.push(failed('file', file.filepath, broken.result.errors[0]));
      // Vitest goes on after a worker has died, and does not say which file that had.
      const hasCrashed = errors.length && !hasEnded(file) && !['skip', 'todo'].includes(file.mode) && !this.vitest.isCancelling;
      if (hasCrashed) testCases.push(failed('file', file.filepath, {message: 'Its worker ended while this was running'}));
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
      // The package manager must not go on to a post script after failed tests.
      if (task.hasPostScript) process.exitCode = code || 1;
    });
  }
}
