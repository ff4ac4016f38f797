"""Plays a small project's CI: a history of real commits and pytest runs, then a change that breaks something."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Slip:
    """An edit that looks harmless and is not."""

    module: str
    before: str
    after: str
    message: str


PAST_SLIPS = [
    Slip("roman", '(900, "CM"),', '(900, "MC"),', "Tidy the table of numerals"),
    Slip("primes", "range(n * n,", "range(n * n + n,", "Start the sieve later"),
    Slip("runs", "* int(count)", "* int(count[0])", "Simplify decoding"),
    Slip("dates", "year % 400 == 0", "year % 800 == 0", "Reword the leap year rule"),
    Slip("money", "index < extra", "index <= extra", "Share out the odd cents"),
    Slip("sorting", "left[i:] + right[j:]", "left[i:]", "Drop a needless copy"),
    Slip("spelling", "(mine != theirs)", "(mine == theirs)", "Rename the letters"),
    Slip("cards", "digit > 9", "digit > 10", "Adjust the check digit"),
    Slip("routes", "popleft()", "pop()", "Use the cheaper pop"),
]
TODAYS_SLIP = Slip("intervals", "max(merged[-1][1], end)", "end", "Simplify merging of intervals")


class Project:
    def __init__(self, root: Path, executable: Path) -> None:
        self.root = root
        self.builds = 0
        # The demo must not read or write a real store, nor take this machine's CI variables for its own.
        self.environment = {
            "PATH": f"{executable.parent}:{os.environ['PATH']}",
            "HOME": str(root),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        for role in ("AUTHOR", "COMMITTER"):
            self.environment[f"GIT_{role}_NAME"] = "Demo"
            self.environment[f"GIT_{role}_EMAIL"] = "demo@example.com"
            # With fixed dates the commits are the same each time, and so is the draw for learning runs.
            self.environment[f"GIT_{role}_DATE"] = "2026-01-01T12:00:00Z"
        shutil.copytree(Path(__file__).parent / "project", root, dirs_exist_ok=True)
        self.shell("git init --quiet --initial-branch=main && git add . && git commit --quiet -m 'Start the project'")

    def shell(self, command: str, show: bool = False, check: bool = True) -> None:
        if show:
            print(f"$ {command.replace(sys.executable + ' -m ', '')}", flush=True)
        done = subprocess.run(
            command, shell=True, cwd=self.root, env=self.environment, capture_output=not show, text=True
        )
        if check and done.returncode != 0:
            sys.exit(f"`{command}` failed\n{done.stderr or ''}")

    def edit(self, module: str, before: str, after: str, message: str) -> None:
        file = self.root / "toolbox" / f"{module}.py"
        file.write_text(file.read_text().replace(before, after))
        self.shell(f"git commit --quiet --all -m '{message}'")

    def run_ci(self, branch: str, show: bool = False) -> tuple[float, int]:
        """Gives the seconds that pytest took, and the number of failures."""
        self.builds += 1
        build = f"ci-{self.builds}"
        self.shell(f"smart-tests record build --build {build} --branch {branch} > /dev/null", show)
        self.shell(f"smart-tests record session --test-suite unit --build {build} > session.txt", show)
        self.shell("find tests -name 'test_*.py' | sort > all-tests.txt", show)
        self.shell("smart-tests subset file --confidence 90% --session @session.txt < all-tests.txt > subset.txt", show)
        outcome = self.pytest("$(cat subset.txt)", show)
        self.shell("smart-tests record tests file --session @session.txt junit.xml > /dev/null", show)
        return outcome

    def pytest(self, tests: str, show: bool = False) -> tuple[float, int]:
        start = time.monotonic()
        self.shell(f"{sys.executable} -m pytest {tests} -q --tb=line --junitxml=junit.xml", show, check=False)
        return time.monotonic() - start, len(ElementTree.parse(self.root / "junit.xml").findall(".//failure"))


def record_history(project: Project) -> None:
    print("1. A project's history. Until smart-tests has seen nine breakages, it runs every test.\n")

    def build(message: str) -> None:
        seconds, failures = project.run_ci("main")
        files = len((project.root / "subset.txt").read_text().split())
        verdict = f"{failures} failed" if failures else "passed"
        print(f"   ci-{project.builds:<3}{message:34}{files:3} test files {seconds:5.1f} s   {verdict}", flush=True)

    build("Start the project")
    for slip in PAST_SLIPS:
        project.edit(slip.module, slip.before, slip.after, slip.message)
        build(slip.message)
        project.shell("git revert --no-edit HEAD")
    project.environment["SMART_TESTS_RUN_ALL"] = "1"
    build("Nightly run, with all repaired")
    del project.environment["SMART_TESTS_RUN_ALL"]


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="smart-tests-demo-") as folder:
        project = Project(Path(folder), Path(sys.argv[1]).resolve())
        record_history(project)

        print(f"\n2. A new branch breaks toolbox/{TODAYS_SLIP.module}.py, whose tests have never failed.\n")
        project.shell("git switch --quiet --create simplify")
        project.edit(TODAYS_SLIP.module, TODAYS_SLIP.before, TODAYS_SLIP.after, TODAYS_SLIP.message)
        subset_seconds, subset_failures = project.run_ci("simplify", show=True)

        print("\n3. The whole suite on the same commit, to compare.\n")
        full_seconds, full_failures = project.pytest("tests")
        print(f"   Whole suite: {full_seconds:4.1f} s, {full_failures} failed")
        print(f"   Subset:      {subset_seconds:4.1f} s, {subset_failures} failed")
        if subset_failures == 0:
            sys.exit("The subset missed the breakage.")
        print(f"\nThe subset caught the breakage and saved {1 - subset_seconds / full_seconds:.0%} of the time.")


if __name__ == "__main__":
    main()
