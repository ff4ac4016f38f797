"""Times four workers on suites of sleeping tests: with the queue, with bins, and with the runner's own sharding."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

NODE_MODULES = Path(__file__).resolve().parents[1] / "build/runners/node_modules"
Files = list[list[float]]  # The seconds of each case of each file.


@dataclass
class Machine:
    slowness: int = 1
    late: int = 0


EVEN = [Machine()] * 4
UNEVEN = [Machine(), Machine(slowness=2), Machine(), Machine(late=15)]


@dataclass
class Runner:
    profile: str
    command: str
    file: str
    text: str
    case: str
    shard: str  # What selects shard {number} of 4.


NOTE = "require('fs').appendFileSync('ran', '.');"
SLEEP = "await new Promise((done) => setTimeout(done, {seconds} * 1000 * process.env.SLOWNESS));"
CASE = "test('case {number}', async () => {{ " + NOTE + SLEEP + " }});\n"
RUNNERS = {
    # pytest has no sharding of its own, so the files are dealt out in turn.
    "pytest": Runner(
        "pytest",
        f"{sys.executable} -m pytest -q -p no:cacheprovider",
        "test_{:02}.py",
        "import os, time\n{}",
        "def test_{number}(): open('ran', 'a').write('.'); time.sleep({seconds} * int(os.environ['SLOWNESS']))\n",
        "$(ls test_*.py | sed -n '{number}~4p')",
    ),
    "vitest": Runner(
        "vitest",
        "node_modules/.bin/vitest run --globals --maxWorkers=1 --testTimeout=0",
        "{:02}.test.js",
        "{}",
        CASE,
        "--shard={number}/4",
    ),
    "jest": Runner(
        "jest", "node_modules/.bin/jest -i --testTimeout=99000", "{:02}.test.js", "{}", CASE, "--shard={number}/4"
    ),
    "playwright": Runner(
        "playwright",
        "node_modules/.bin/playwright test --workers=1",
        "{:02}.test.js",
        "const {{test}} = require('@playwright/test');\n{}",
        CASE,
        "--shard={number}/4",
    ),
    "rspec": Runner(
        "rspec",
        "rspec",
        "spec/{:02}_spec.rb",
        "RSpec.describe('file') do\n{}end\n",
        "it('case {number}') {{ File.write('ran', '.', mode: 'a'); sleep {seconds} * ENV['SLOWNESS'].to_i }}\n",
        "$(ls spec/* | sed -n '{number}~4p')",
    ),
}


def drawn_files(count: int, cases: int, seconds: float, seed: int) -> Files:
    draw = random.Random(seed)
    sizes = [draw.lognormvariate(0, 0.8) for _ in range(count)]
    files = [[size * draw.uniform(0.2, 1.8) for _ in range(cases)] for size in sizes]
    scale = seconds / sum(case for file in files for case in file)
    return [[round(scale * case, 3) for case in file] for file in files]


class Suite:
    def __init__(self, program: Path, folder: Path, runner: Runner, files: Files) -> None:
        self.run, self.folder, self.runner = f"{program} run {runner.profile}", folder, runner
        self.cases = sum(map(len, files))
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        (folder / "spec").mkdir()
        for index, file in enumerate(files):
            cases = "".join(runner.case.format(number=number, seconds=seconds) for number, seconds in enumerate(file))
            (folder / runner.file.format(index)).write_text(runner.text.format(cases))
        (folder / "package.json").write_text("{}")
        (folder / "smart-tests.toml").write_text("traces = false")
        (folder / ".gitignore").write_text("node_modules\nran\n__pycache__\ntest-results\n.*\n")
        (folder / "node_modules").symlink_to(NODE_MODULES)
        self.shell("git init -qb main && git add .")
        # The one earlier run, from which the times are known, is also the measure of the whole suite.
        self.whole = self.timed(f"{self.run} -- {runner.command}", [Machine()])

    def shell(self, script: str, machine: Machine = EVEN[0]) -> str:
        time.sleep(machine.late)
        env = self.env | {"SLOWNESS": str(machine.slowness)}
        done = subprocess.run(["bash", "-c", script], cwd=self.folder, env=env, text=True, capture_output=True)
        if done.returncode != 0:
            sys.exit(f"{script}\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def commit(self) -> None:
        self.shell("date +%N >>notes; git add notes; git -c user.name=b -c user.email=b@example.com commit -qm Change")

    def timed(self, script: str, machines: list[Machine], commits: bool = True) -> float:
        if commits:
            self.commit()
        (self.folder / "ran").write_text("")
        scripts = [script.replace("{number}", str(number + 1)) for number in range(len(machines))]
        started = time.monotonic()
        with ThreadPoolExecutor(len(machines)) as pool:
            list(pool.map(self.shell, scripts, machines))
        if (self.folder / "ran").stat().st_size != self.cases:
            sys.exit(f"{script} has not run each case once")
        return time.monotonic() - started

    def compare(self, machines: list[Machine]) -> list[float]:
        """The seconds with the queue, with bins and with the runner's own sharding."""
        command = self.runner.command
        queue = self.timed(f"{self.run} --queue -- {command}", machines)
        self.commit()
        snapshot = self.shell(f"{self.run} --print-input-snapshot-id -- {command}")
        bins = self.timed(f"{self.run} --input-snapshot-id {snapshot} --bin {{number}}/4 -- {command}", machines, False)
        return [queue, bins, self.timed(f"{command} {self.runner.shard}", machines)]


def uneven_workers(program: Path, name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        suite = Suite(program, Path(folder), RUNNERS[name], drawn_files(48, 5, 120, seed=1))
        # Ideally the work of one run is shared out without any loss.
        lost = sum(machine.late / machine.slowness for machine in UNEVEN)
        ideal = (suite.whole + lost) / sum(1 / machine.slowness for machine in UNEVEN)
        cells = [f"{seconds:.1f} s, {seconds / ideal:.2f}" for seconds in suite.compare(UNEVEN)]
    return f"| {name} | {suite.whole:.1f} s | {ideal:.1f} s | {' | '.join(cells)} |"


def one_slow_file(program: Path, name: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        files = drawn_files(1, 24, 36, seed=2) + drawn_files(12, 3, 24, seed=3)
        suite = Suite(program, Path(folder), RUNNERS[name], files)
        cells = [f"{seconds / suite.whole:.2f}" for seconds in suite.compare(EVEN)]
    return f"| {name} | {suite.whole:.1f} s | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("runners", nargs="*", default=list(RUNNERS))
    args = parser.parse_args()
    program = args.program.resolve()
    print("| Runner | One worker | Ideal | `--queue` | `--bin` | Own sharding |\n|---|---|---|---|---|---|")
    for name in [name for name in args.runners if name in ("pytest", "vitest")]:
        print(uneven_workers(program, name), flush=True)
    print("\n| Runner | One worker | `--queue` | `--bin` | Own sharding |\n|---|---|---|---|---|")
    for name in [name for name in args.runners if name != "pytest"]:
        print(one_slow_file(program, name), flush=True)


if __name__ == "__main__":
    main()
