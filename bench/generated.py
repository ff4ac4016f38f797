"""A generated project for the benchmarks of scale: seeded, with changes that break related tests, and some flakes."""

import json
import os
import random
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Mapping, Sequence

WORDS = "cart order user invoice search index payment mail report stock price login route cache queue event".split()


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    mebibytes: float
    output: str


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(
    command: Sequence[object],
    folder: Path,
    stdin: Path = Path(os.devnull),
    more_env: Mapping[str, str] = {},
    check: bool = True,
) -> Cost:
    """GNU time starts the command, so that its memory is not this script's. Its times are too coarse to use."""
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **more_env}
    words = ["/usr/bin/time", "--format=%M", *map(str, command)]
    with stdin.open() as source:
        started, used = time.perf_counter(), children_cpu_seconds()
        done = subprocess.run(words, cwd=folder, env=env, stdin=source, capture_output=True, text=True)
        seconds = time.perf_counter() - started
    if check and done.returncode != 0:
        raise SystemExit(done.stderr)
    return Cost(seconds, children_cpu_seconds() - used, float(done.stderr.splitlines()[-1]) / 1024, done.stdout)


class Project:
    def __init__(self, binary: Path, folder: Path, tests: int) -> None:
        self.binary, self.folder, self.random = binary, folder, random.Random(tests)
        self.modules = [f"{WORDS[n // 50 % 16]}{n // 800}/{self.random.choice(WORDS)}_{n}" for n in range(tests)]
        self.tests = ["tests/" + "/test_".join(module.split("/")) + ".py" for module in self.modules]
        self.seconds = [self.random.lognormvariate(-1, 1.3) for _ in self.tests]
        self.flaky = self.random.sample(range(tests), max(1, tests // 200))
        self.builds = 0
        self.changed = 0
        folder.mkdir()
        self.listing = folder.with_suffix(".txt")
        self.listing.write_text("\n".join(self.tests))
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit()

    def git(self, *arguments: str) -> None:
        measure(
            ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", *arguments],
            self.folder,
        )

    def run(self, *arguments: object, stdin: Path = Path(os.devnull)) -> Cost:
        return measure([self.binary, *arguments], self.folder, stdin)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def next_change(self) -> str:
        self.builds += 1
        self.changed = self.random.randrange(len(self.tests))
        return f"src/{self.modules[self.changed]}.py"

    def commit(self) -> None:
        name = self.next_change()
        self.write(name, f"def total(): return {self.builds}\n")
        self.git("add", name)
        self.git("commit", "--quiet", "-m", "Change")

    def failing(self) -> set[int]:
        """A third of the changes break their own test or a neighbour, and one in ten meets a flaky test."""
        near = max(0, self.changed - self.random.choice((0, 0, 0, 1, 7)))
        return {
            test
            for test, chance in ((near, 0.33), (self.random.choice(self.flaky), 0.1))
            if self.random.random() < chance
        }

    def duration(self, test: int) -> str:
        return f"{self.seconds[test] * (0.85 + 0.3 * self.random.random()):.3f}"

    def write_history(self, builds: int) -> Path:
        """Full runs, 20 a day, up to an hour ago."""
        history = self.folder.with_suffix(".jsonl")
        with history.open("w") as lines:
            for number in range(builds):
                head = {"changed": [self.next_change()], "build": f"old{number}", "branch": "main"}
                when = int(time.time()) - 3600 - (builds - number) * 4320
                failed = self.failing()
                tests = ",".join(
                    f'["{name}",{self.duration(n)},"{"PF"[n in failed]}"]' for n, name in enumerate(self.tests)
                )
                lines.write(f'{json.dumps(head)[:-1]}, "time": {when}, "tests": [{tests}]}}\n')
        return history

    def import_history(self, builds: int) -> Cost:
        history = self.write_history(builds)
        cost = self.run("import", history, "--test-suite", "unit")
        history.unlink()
        return cost

    def start(self) -> str:
        self.commit()
        self.run("record", "build", "--build", self.builds)
        return self.run("record", "session", "--build", self.builds, "--test-suite", "unit").output.strip()

    def subset(self, session: str) -> Cost:
        return self.run("subset", "file", "--session", session, "--target", "20%", stdin=self.listing)

    def report(self, tests: Iterable[int], cases_each: int) -> Path:
        failed, path = self.failing(), self.folder.with_suffix(".xml")
        with path.open("w") as report:
            report.write('<testsuites><testsuite name="pytest">\n')
            for n in tests:
                names = f'file="{self.tests[n]}" classname="{self.tests[n][:-3].replace("/", ".")}"'
                for case in range(cases_each):
                    body = '<failure message="assert 1 == 2">Traceback</failure>' * (n in failed and case == 0)
                    report.write(
                        f'<testcase {names} name="test_{WORDS[case]}" time="{self.duration(n)}">{body}</testcase>\n'
                    )
            report.write("</testsuite></testsuites>\n")
        return path

    def record(self, session: str, report: Path) -> Cost:
        return self.run("record", "tests", "file", "--session", session, report)

    def store_bytes(self) -> int:
        return sum(path.stat().st_size for path in (self.folder / ".git/smart-tests").glob("store.sqlite3*"))
