"""Times whole commands on the embedded store, at several sizes. Usage: scale.py BINARY [PART...]"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from pathlib import Path
from typing import Sequence

from generated import Cost, Project, measure

BINARY = Path(sys.argv[1]).resolve()


def show(name: str, costs: Sequence[Cost]) -> None:
    seconds, cpu = (statistics.median(getattr(cost, key) for cost in costs) for key in ("seconds", "cpu_seconds"))
    print(f"| {name} | {seconds:.3f} s | {cpu:.2f} s | {max(cost.mebibytes for cost in costs):.0f} MiB |", flush=True)


def loops(projects: dict[str, Project], cases_each: int = 1, count: int = 5) -> None:
    """Each is a new commit, so nothing is reused. The projects take turns, since a machine's speed drifts."""
    costs: dict[str, list[Cost]] = defaultdict(list)
    for _ in range(count):
        for label, project in projects.items():
            session = project.start()
            costs[f"`subset file`, {label}"].append(project.subset(session))
            report = project.report(range(len(project.tests)), cases_each)
            cases = f"{len(project.tests) * cases_each:,} cases, {label}"
            costs[f"`record tests`, {cases}"].append(project.record(session, report))
            parse = measure(["xmllint", "--stream", "--noout", report], project.folder)
            costs[f"`xmllint --stream --noout`, {cases}"].append(parse)
    for name, measured in costs.items():
        show(name, measured)


def with_history(folder: Path, tests: int, builds: int) -> Project:
    project = Project(BINARY, folder / f"{tests}x{builds}", tests)
    show(f"`import`, {builds:,} runs of {tests:,} tests", [project.import_history(builds)])
    return project


def start_up(folder: Path) -> None:
    show("`--help`", [measure([BINARY, "--help"], folder) for _ in range(50)])


def more_tests(folder: Path) -> None:
    sizes = ((10_000, 100), (100_000, 10), (1_000_000, 3))
    projects = {f"{tests:,} tests": with_history(folder, tests, builds) for tests, builds in sizes}
    loops(projects, count=3)
    loops({"10,000 tests of ten cases each": projects["10,000 tests"]}, cases_each=10)


def pages(project: Project) -> None:
    session = project.start()
    project.subset(session)
    project.record(session, project.report(range(len(project.tests)), 1))
    paths = "/ /sessions /sessions?status=failed /builds /tests /tests?list=longest /quarantine /observation".split()
    paths += [f"/sessions/{session.split('/')[-1]}", f"/test?path=file%3D{project.tests[0]}"]
    paths += ["/trends", "/tokens", "/simulate"]
    with subprocess.Popen(
        [BINARY, "ui"],
        cwd=project.folder,
        env={"PATH": "/usr/bin"},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as ui:
        assert ui.stdout is not None
        link = ui.stdout.readline().strip()
        browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({}))
        browser.open(link)
        for path in paths:
            times = []
            for _ in range(5):
                started = time.perf_counter()
                browser.open(link.split("/sign-in")[0] + path).read()
                times.append(time.perf_counter() - started)
            print(f"| Page {path[:24]}, the slowest of five | {max(times):.3f} s | | |", flush=True)
        ui.terminate()


def more_history(folder: Path) -> None:
    short, long = (with_history(folder, 10_000, builds) for builds in (100, 1000))
    print(f"| The store of the latter | | | {long.store_bytes() / 1e7:.1f} bytes a result |")
    loops({"after 1,000,000 results": short, "after 10,000,000 results": long}, count=15)
    pages(long)


def pipeline(folder: Path) -> None:
    """What the store grows by, and how often an upload refits, on top of a million results."""
    project = Project(BINARY, folder / "pipeline", 2000)
    project.import_history(500)
    numbers = {name: number for number, name in enumerate(project.tests)}

    def fits() -> int:
        (suite,) = json.loads(project.run("inspect", "model", "--json").output)["suites"]
        return int(suite["fits_adopted"] + suite["fits_rejected"])

    before, results, refits, uploads = project.store_bytes(), 0, [], 200
    fitted = fits()
    for number in range(uploads):
        session = project.start()
        chosen = [numbers[name] for name in project.subset(session).output.split()]
        ran = range(len(numbers)) if number % 10 == 0 else chosen
        cost = project.record(session, project.report(ran, 1))
        results += len(ran)
        if fitted != (fitted := fits()):
            refits.append(cost)
    show(f"`record tests` with a refit: {len(refits)} of {uploads} uploads", refits)
    growth = (project.store_bytes() - before) / results
    print(f"| The store's growth, with a ranking for each upload | | | {growth:.1f} bytes a result |")


def large_repository(folder: Path) -> None:
    project = Project(BINARY, folder / "repository", 50_000)
    for module, test in zip(project.modules, project.tests):
        project.write(f"src/{module}.py", f"def total_{module.split('/')[1]}(items): return sum(items)\n")
        project.write(test, f"from src.{module.replace('/', '.')} import *\ndef test_total(): pass\n")
    time.sleep(1)  # Git reads again the files that are as new as its index.
    project.git("add", ".")
    project.start()
    builds, sessions = [], []
    for _ in range(5):
        project.commit()
        builds.append(project.run("record", "build", "--build", project.builds))
        sessions.append(project.run("record", "session", "--build", project.builds, "--test-suite", "unit"))
        project.record(sessions[-1].output.strip(), project.report(range(10), 1))
    show("`record build`, one new commit in 100,000 files", builds)
    show("`record session` there, which reads the source", sessions)


def main() -> None:
    parts = (start_up, more_tests, more_history, pipeline, large_repository)
    print("| Command | Time | CPU | Memory |\n|---|---|---|---|")
    for part in parts:
        if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


main()
