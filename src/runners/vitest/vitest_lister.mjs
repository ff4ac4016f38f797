// A reporter that writes down the files which Vitest is about to run, and ends it there.
import {readFileSync, writeFileSync} from 'node:fs';

const task = JSON.parse(readFileSync(process.env.SMART_TESTS_TASK, 'utf8'));

export default class {
  // If there are no files, older versions call no further hook.
  onInit(vitest) {
    writeFileSync(task.files, '');
    vitest.reporters = [this];
  }

  onTestRunStart(specifications) {
    this.onPathsCollected(specifications.map(({moduleId}) => moduleId));
  }

  // This is the hook before version 3.
  onPathsCollected(files) {
    writeFileSync(task.files, files.join('\n'));
    process.exit(0);
  }
}
