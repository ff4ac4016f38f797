"""Compares the CPU time of `run` with that of each runner's plain command. Usage: drivers.py BINARY [PROFILE...]"""

import ctypes
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from driver_suites import SUITES, Files, Suite
from generated import children_cpu_seconds

BINARY = Path(sys.argv[1]).resolve()
TOOLS = Path(__file__).resolve().parents[1] / "build/runners"
PATH = f"{BINARY.parent}:{os.environ['PATH']}:{TOOLS}/node_modules/.bin:{TOOLS}/conda/bin"
ROUNDS = 3
PR_SET_CHILD_SUBREAPER = 36
IGNORED = "node_modules __pycache__ .pytest_cache test-results Testing target build .gradle".split()


class Checkout:
    def __init__(self, suite: Suite, home: Path) -> None:
        self.suite, self.root, self.version = suite, home / "shop", 0
        self.env = {"PATH": PATH, "HOME": str(home), "LANG": "C.UTF-8", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        # Java finds the user's home without HOME.
        self.env |= {"MAVEN_OPTS": f"-Duser.home={home}", "GRADLE_USER_HOME": str(home / "gradle"), "GOPROXY": "off"}
        self.write(suite.tests(suite.groups, suite.cases_each))
        for group in range(suite.groups):
            self.write(suite.source(group, 0))
        # A learning run would take every test in place of the subset.
        self.write({".gitignore": "\n".join(IGNORED), "smart-tests.toml": 'learning_runs = "0%"\ntraces = false\n'})
        (self.root / "node_modules").symlink_to(TOOLS / "node_modules")
        self.shell("git init --quiet --initial-branch=main")
        self.commit()
        self.shell(f"{suite.prepare} && git ls-files --others --exclude-standard >> .git/info/exclude")

    def write(self, files: Files) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def commit(self) -> None:
        self.shell("git add . && git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm Change")

    def shell(self, command: str) -> str:
        """Returns standard error. The output goes to a file, since reading a pipe would slow a talkative runner."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            done = subprocess.run(
                command, shell=True, cwd=self.root, env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
            )
            # What the command has left running, such as Gradle's daemon, is our child now, and its time counts too.
            with suppress(ChildProcessError):
                while True:
                    os.wait()
            output.seek(0)
            errors.seek(0)
            text = errors.read().decode(errors="replace")
            if done.returncode != 0 or "smart-tests: warning" in text:
                raise SystemExit(f"{command}\n{output.read()[-2000:].decode(errors='replace')}{text[-2000:]}")
            return text

    def measure(self, command: str) -> tuple[float, str]:
        """Every command follows a change to one source file, so each has as much to compile."""
        self.version += 1
        self.write(self.suite.source(7 * self.version % self.suite.groups, self.version))
        self.commit()
        before = children_cpu_seconds()
        errors = self.shell(command)
        return children_cpu_seconds() - before, errors


def row(suite: Suite, home: Path) -> str:
    checkout = Checkout(suite, home)
    everything = f"smart-tests run {suite.profile} -- {suite.command}"
    tenth = f"smart-tests run {suite.profile} --target 10% -- {suite.command}"
    # The first run fills the runner's caches, and the next two teach what things cost.
    for command in (suite.command, everything, everything):
        checkout.measure(command)
    rounds = [
        [checkout.measure(each) for each in (suite.command, everything, tenth, suite.command)] for _ in range(ROUNDS)
    ]
    plain, full, part, control = (statistics.median(seconds for seconds, _ in column) for column in zip(*rounds))
    selected = re.search(r"[\d,]+ of [\d,]+", rounds[-1][2][1])
    size = f"{suite.groups * suite.cases_each:,} in {suite.groups:,}"
    ratios = " | ".join(f"{seconds / plain:.2f}" for seconds in (control, full, part))
    return f"| `{suite.profile}` | {size} | {plain:.2f} s | {ratios} | {selected[0] if selected else ''} |"


def main() -> None:
    profiles = [suite.profile for suite in SUITES]
    if unknown := set(sys.argv[2:]) - set(profiles):
        raise SystemExit(f"There is no suite for {', '.join(sorted(unknown))}. There are: {', '.join(profiles)}")
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print("| Driver | Cases in files | Plain, CPU | Plain again | `run` | `run --target 10%` | Tests in that subset |")
    print("|---|---|---|---|---|---|---|", flush=True)
    for suite in SUITES:
        if suite.profile not in (sys.argv[2:] or profiles):
            continue
        if suite.prepare == "true" and not shutil.which(suite.command.split()[0], path=PATH):
            print(f"| `{suite.profile}` | Not installed | | | | | |", flush=True)
            continue
        with tempfile.TemporaryDirectory() as home:
            print(row(suite, Path(home)), flush=True)


main()
