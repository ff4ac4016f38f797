"""Measures a budget and --fail-fast in CPU time, on the real commits of a subject of ../shared/breakages.

Usage: clock.py BINARY SUBJECT CHECKOUT [PYTHON]
"""

import importlib
import json
import os
import re
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Dict, List

from breakages import SHARED, SUBJECTS, preparation

COMMITS_PER_FULL_RUN = 100
OWN_FAIL_FAST = {"pytest": "-x", "vitest": "--bail=1"}


def reported_saving(log: str) -> float:
    """As a share of a full run, from the closing line of `run`."""
    found = re.search(r"saved (.+) of a full run's (.+?)\. ", log)
    if not found:
        raise SystemExit(f"No saving is reported:\n{log}")
    saved, full = (
        sum(float(number) * (60 if unit == "min" else 1) for number, unit in re.findall(r"([\d.]+) (min|s)", text))
        for text in found.groups()
    )
    return saved / full


class Subject:
    def __init__(self, program: Path, name: str, clone: Path, python: str, folder: Path) -> None:
        self.profile, command = SUBJECTS[name]
        self.start = preparation(clone, folder)
        self.command = "env " + command.format(python=python, scratch=folder)
        self.program = shlex.quote(str(program))
        scorer: Any = importlib.import_module("subjects")
        self.checkout = scorer.Checkout(clone, folder, {"SMART_TESTS_HOME": f"{folder}/store"})
        self.figures: Dict[str, List[float]] = {}

    def plain(self, options: str = "") -> Any:
        return self.checkout.run(f"{self.start}{self.command} {options}")

    def run(self, options: str = "") -> Any:
        return self.checkout.run(f"{self.start}{self.program} run {self.profile} {options} -- {self.command}")

    def note(self, figure: str, value: float) -> None:
        self.figures.setdefault(figure, []).append(value)

    def measure_a_budget(self, commit: str) -> None:
        # A learning run would take every test in place of the subset.
        self.checkout.run("echo smart-tests.toml >>.git/info/exclude; echo 'learning_runs = \"0%\"' >smart-tests.toml")
        self.checkout.propose(commit, with_tests=True)
        started = time.monotonic()
        plain = self.plain()
        between = time.monotonic()
        part = self.run("--target 20%")
        self.note("The plain command, in seconds", plain.cpu)
        self.note("`run --target 20%`, as a ratio to that", part.cpu / plain.cpu)
        self.note("The share of the elapsed time that it saved", 1 - (time.monotonic() - between) / (between - started))
        self.note("The share that it reported", reported_saving(part.log))

    def measure_failing_fast(self, commit: str) -> None:
        self.checkout.propose(commit, with_tests=False)
        if self.profile == "pytest":
            self.plain("--collect-only")
        # Vitest's cache would put the file that has just failed first.
        forget = "rm -rf .git/vite; cp -r .git/vite-of-main .git/vite"
        self.checkout.run(forget)
        self.note("Seconds to the first failure, with `-x` or `--bail=1`", self.plain(OWN_FAIL_FAST[self.profile]).cpu)
        self.checkout.run(forget)
        self.note("The same with `run --fail-fast`", self.run("--fail-fast").cpu)

    def play(self, rows: List[Dict[str, Any]]) -> None:
        for index, row in enumerate(rows):
            if index % COMMITS_PER_FULL_RUN == 0:
                self.checkout.move_main(row["commit"] + "^")
                # The first full run is traced, and a saving is claimed only against one that is not.
                for _ in range(1 if index else 2):
                    self.run()
                self.checkout.run("rm -rf .git/vite-of-main; cp -r .git/vite .git/vite-of-main")
                self.measure_a_budget(next(each["commit"] for each in rows[index:] if not each["breaks"]))
            if row["breaks"]:
                self.measure_failing_fast(row["commit"])


def main() -> None:
    program, name, clone, python = [*sys.argv[1:], sys.executable][:4]
    sys.path.append(str(SHARED / "tools"))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        subject = Subject(Path(program).resolve(), name, Path(clone).resolve(), python, Path(folder))
        subject.play([json.loads(line) for line in (SHARED / f"breakages/{name}.jsonl").read_text().splitlines()])
    print("| Measure | Median | Least | Most | Commits |\n|---|---|---|---|---|")
    for figure, values in subject.figures.items():
        print(f"| {figure} | {statistics.median(values):.2f} | {min(values):.2f} | {max(values):.2f} | {len(values)} |")


main()
