"""Measures this build beside an earlier one, on the same work. Usage: release.py BINARY EARLIER [PART...]"""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Sequence

from generated import WORDS, Cost, Project, measure


class Tool:
    """One of the two builds, with a store of its own for a project that both share."""

    def __init__(self, binary: Path, project: Project, name: str) -> None:
        self.binary, self.project = binary, project
        self.env = {"SMART_TESTS_HOME": f"{project.folder}.{name}", "CI": "true"}

    def run(self, *arguments: object, stdin: Path = Path(os.devnull), check: bool = True) -> Cost:
        return measure([self.binary, *arguments], self.project.folder, stdin, self.env, check)

    def record_build(self) -> Cost:
        return self.run("record", "build", "--build", self.project.builds)

    def record_session(self) -> Cost:
        return self.run("record", "session", "--build", self.project.builds, "--test-suite", "unit")

    def subset(self, session: str, *options: str) -> Cost:
        return self.run("subset", "file", "--session", session, *options, stdin=self.project.listing)

    def record(self, session: str, report: Path) -> Cost:
        return self.run("record", "tests", "file", "--session", session, "--allow-test-before-build", report)


def tools_for(folder: Path, tests: int, builds: int) -> list[Tool]:
    project = Project(Path(), folder / "project", tests)
    tools = [Tool(Path(sys.argv[n]).resolve(), project, name) for n, name in ((2, "earlier"), (1, "now"))]
    history = project.write_history(builds)
    for tool in tools:
        tool.run("import", history, "--test-suite", "unit")
    return tools


def total(costs: Sequence[Cost]) -> Cost:
    seconds, cpu_seconds = (sum(getattr(cost, key) for cost in costs) for key in ("seconds", "cpu_seconds"))
    return Cost(seconds, cpu_seconds, max(cost.mebibytes for cost in costs), "")


class Table:
    """Its rows give the median CPU time and the peak memory of each build."""

    def __init__(self) -> None:
        self.costs: dict[str, dict[Tool, list[Cost]]] = defaultdict(lambda: defaultdict(list))

    def add(self, work: str, tool: Tool, cost: Cost) -> Cost:
        self.costs[work][tool].append(cost)
        return cost

    def show(self) -> None:
        for work, by_tool in self.costs.items():
            times = [statistics.median(cost.cpu_seconds for cost in costs) for costs in by_tool.values()]
            cells = [f"{time:.2f} s, {total(costs).mebibytes:.0f} MiB" for time, costs in zip(times, by_tool.values())]
            print(f"| {work} | {' | '.join(cells)} | {times[1] / times[0]:.2f} |", flush=True)


def loops(tools: list[Tool], label: str, full_runs: bool = True) -> None:
    """The two take turns on each commit, since a machine's speed drifts."""
    project, table = tools[0].project, Table()
    numbers = {name: number for number, name in enumerate(project.tests)}
    for loop in range(6):
        project.commit()
        report = None
        for tool in tools:
            costs = {"`record build`": tool.record_build(), "`record session`": tool.record_session()}
            session = costs["`record session`"].output.strip()
            costs["`subset file`"] = tool.subset(session, "--target", "20%")
            chosen = (numbers[name] for name in costs["`subset file`"].output.split())
            report = report or project.report(range(len(numbers)) if full_runs else sorted(chosen), 1)
            costs["`record tests file`"] = tool.record(session, report)
            costs["All four commands"] = total(list(costs.values()))
            # The first loop has no earlier ranking, and reads all of the source.
            for work in list(costs)[1:] if loop > 0 else ():
                table.add(f"{work}, {label}", tool, costs[work])
    table.show()


def plain(folder: Path) -> None:
    loops(tools_for(folder, 100_000, 10), "100,000 tests")


def usual(folder: Path) -> None:
    loops(tools_for(folder, 5_000, 60), "5,000 tests, of which subsets run", full_runs=False)


def with_sources(folder: Path) -> None:
    tools = tools_for(folder, 100_000, 10)
    project = tools[0].project
    for number, (module, test) in enumerate(zip(project.modules, project.tests)):
        word = WORDS[number % len(WORDS)]
        lines = [f"from src.{module.replace('/', '.')} import total", "", f"def test_{word}_total({word}_fixture):"]
        project.write(test, "\n".join([*lines, f"    assert total({word}_fixture) == {number}\n"]))
    time.sleep(1)  # Git reads again the files that are as new as its index.
    project.git("add", ".")
    loops(tools, "100,000 tests with their source, of which subsets run", full_runs=False)


def upload_shards(tools: list[Tool], work: str, table: Table, share_a_session: bool, has_bins: bool = False) -> None:
    """The next session counts too, since it may learn from the shards."""
    project = tools[0].project
    project.commit()
    sessions, costs = {}, defaultdict(list)
    numbers = {name: number for number, name in enumerate(project.tests)}
    for tool in tools:
        tool.record_build()
    for shard in range(500):
        report = project.report(range(shard, len(project.tests), 500), 1)
        for tool in tools:
            if shard == 0 or not share_a_session:
                sessions[tool] = tool.record_session().output.strip()
            if has_bins:
                chosen = tool.subset(sessions[tool], "--target", "100%", "--bin", f"{shard + 1}/500").output.split()
                report = project.report(map(numbers.__getitem__, chosen), 1)
            costs[tool].append(tool.record(sessions[tool], report))
    project.commit()
    for tool in tools:
        tool.record_build()
        table.add(work, tool, total([*costs[tool], tool.record_session()]))


def shards(folder: Path) -> None:
    tools, table = tools_for(folder, 5_000, 20), Table()
    upload_shards(tools, "500 shards of 5,000 tests, from `--bin`", table, share_a_session=False, has_bins=True)
    upload_shards(tools, "500 shards of 5,000 tests, each with its session", table, share_a_session=False)
    upload_shards(tools, "500 shards of 5,000 tests, all in one session", table, share_a_session=True)
    for tool in tools:
        table.add("500 times `--version`, as a control", tool, total([tool.run("--version") for _ in range(500)]))
    table.show()


@contextmanager
def counting_relay(port: int) -> Iterator[tuple[int, list[int]]]:
    """Gives a port that leads to `port`, and a list that gets the size of all that passes, in either direction."""
    sizes: list[int] = []

    def copy(source: socket.socket, sink: socket.socket) -> None:
        with source:
            while data := source.recv(1 << 20):
                sizes.append(len(data))
                sink.sendall(data)
            if sink.fileno() >= 0:
                sink.shutdown(socket.SHUT_WR)

    def serve(listener: socket.socket) -> None:
        while True:
            client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for ends in ((client, server), (server, client)):
                threading.Thread(target=copy, args=ends, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        yield listener.getsockname()[1], sizes


def cpu_seconds_of(process: "subprocess.Popen[bytes]") -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{process.pid}/task").glob("*/schedstat")) / 1e9


def run_bins(tool: Tool, count: int, table: Table) -> str:
    """Gives the bytes that a worker exchanged with the server for its bin, and those that it printed."""
    project, embedded = tool.project, tool.env
    numbers = {name: number for number, name in enumerate(project.tests)}
    key = tool.run("token", "create", "--workspace", "local/default").output.strip()
    log = Path(embedded["SMART_TESTS_HOME"], "server.log")
    command = [str(tool.binary), "serve", "--listen", "127.0.0.1:0"]
    with log.open("w") as errors, subprocess.Popen(command, env=embedded, cwd=project.folder, stderr=errors) as server:
        while "\n" not in log.read_text():
            time.sleep(0.05)
        with counting_relay(int(json.loads(log.read_text())["url"].rsplit(":")[-1])) as (port, sizes):
            tool.env = embedded | {"SMART_TESTS_BASE_URL": f"http://127.0.0.1:{port}", "SMART_TESTS_TOKEN": key}
            tool.record_build()
            answers = []
            for number in range(1, count + 1):
                session = tool.record_session().output.strip()
                sizes.clear()
                before = cpu_seconds_of(server)
                cost = tool.subset(session, "--target", "100%", "--bin", f"{number}/{count}")
                cost.cpu_seconds += cpu_seconds_of(server) - before
                answers.append((session, table.add(f"One of {count} bins, client and server", tool, cost), sum(sizes)))
            for session, cost, _ in answers:
                tool.record(session, project.report((numbers[name] for name in cost.output.split()), 1))
        server.terminate()
    tool.env = embedded
    table.add(f"`gate --build`, {count} workers", tool, tool.run("gate", "--build", project.builds, check=False))
    return f"{answers[-1][2] / 1e3:,.0f} kB for {len(answers[-1][1].output) / 1e3:,.0f} kB printed"


def bins(folder: Path) -> None:
    tools, table = tools_for(folder, 100_000, 3), Table()
    tools[0].project.commit()
    traffic = [run_bins(tool, 32, table) for tool in tools]
    table.show()
    print(f"| The traffic for that bin, both ways | {' | '.join(traffic)} | |")
    tools[0].project.commit()
    run_bins(tools[1], 128, table)
    (gate,) = table.costs["`gate --build`, 128 workers"][tools[1]]
    print(f"| `gate --build`, 128 workers | | {gate.cpu_seconds:.2f} s, {gate.mebibytes:.0f} MiB | |", flush=True)


def large_reports(folder: Path) -> None:
    tools, table = tools_for(folder, 10_000, 1), Table()
    project = tools[0].project
    for whose, element in (("passing", "system-out"), ("failing", "failure")):
        report = folder / "large.xml"
        with report.open("w") as xml:
            xml.write("<testsuite>")
            for test in project.tests:
                text = "".join(f"{project.random.getrandbits(128):032x} at {test[:13]}\n" for _ in range(1000))
                xml.write(f'<testcase file="{test}" name="t" time="1"><{element}>{text}</{element}></testcase>\n')
            xml.write("</testsuite>")
        project.commit()
        for tool in tools:
            tool.record_build()
            cost = tool.record(tool.record_session().output.strip(), report)
            table.add(f"A 500 MB report, with the output of {whose} tests", tool, cost)
    table.show()


def main() -> None:
    print("| Work | Earlier | Now | Ratio of CPU time |\n|---|---|---|---|")
    for part in (plain, usual, with_sources, shards, bins, large_reports):
        if part.__name__ in sys.argv[3:] or len(sys.argv) == 3:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


main()
