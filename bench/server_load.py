"""Many clients run the whole loop against one server on this machine, and `subset` is timed."""

import argparse
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

TESTS = [f"tests/part{number % 50}/test_unit{number}.py" for number in range(5000)]
CLIENTS, IDLE_CONNECTIONS, EARLIER_BUILDS = 64, 1000, 200


def results(draw: random.Random, tests: list[str]) -> list[tuple[str, float, str]]:
    broken = draw.choice(TESTS[:300]) if draw.random() < 0.2 else None
    return [(test, round(draw.uniform(0.5, 1.5) * (len(test) % 7 + 1), 3), "PF"[test == broken]) for test in tests]


class Load:
    def __init__(self, binary: Path, folder: Path, database: str | None) -> None:
        self.binary, self.folder = str(binary), folder
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "CI": "true"}
        self.env["SMART_TESTS_DATABASE"] = database or str(folder / "team.sqlite3")
        self.seconds: list[float] = []
        self.problems: list[str] = []

    def call(self, *command: str, stdin: str = "", cwd: Path | None = None) -> str:
        done = subprocess.run(
            command, input=stdin, cwd=cwd or self.folder, env=self.env, text=True, capture_output=True
        )
        if done.returncode != 0 or "warning" in done.stderr or "Fallback" in done.stderr:
            self.problems.append(done.stderr)
        return done.stdout.strip()

    def commit(self, checkout: Path) -> None:
        self.call("git", "add", "src", cwd=checkout)
        self.call(
            "git",
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
            "commit",
            "-qm",
            "Change",
            cwd=checkout,
        )

    def prepare(self) -> None:
        draw = random.Random(0)
        lines = []
        for number in range(EARLIER_BUILDS):
            changed = [f"src/unit{draw.randrange(300)}.py"]
            lines.append(json.dumps({"build": f"old{number}", "changed": changed, "tests": results(draw, TESTS)}))
        self.call(self.binary, "import", "-", "--test-suite", "unit", stdin="\n".join(lines))
        origin = self.folder / "origin"
        (origin / "src").mkdir(parents=True)
        (origin / "src/start.py").touch()
        self.call("git", "init", "-qb", "main", cwd=origin)
        self.commit(origin)
        for number in range(CLIENTS):
            self.call("git", "clone", "-q", "origin", f"client{number}")

    def client(self, number: int, pause: float, end: float) -> None:
        draw, checkout = random.Random(number), self.folder / f"client{number}"
        self.call("git", "checkout", "-qb", f"topic{number}", cwd=checkout)
        time.sleep(draw.uniform(0, 30))
        while time.monotonic() < end:
            build = f"{number}-{draw.getrandbits(40)}"
            (checkout / f"src/unit{draw.randrange(300)}.py").write_text(build)
            self.commit(checkout)
            self.call(self.binary, "record", "build", "--build", build, cwd=checkout)
            session = self.call(
                self.binary, "record", "session", "--build", build, "--test-suite", "unit", cwd=checkout
            )
            started = time.monotonic()
            subset = self.call(
                self.binary, "subset", "file", "--session", session, stdin="\n".join(TESTS), cwd=checkout
            )
            self.seconds.append(time.monotonic() - started)
            time.sleep(draw.uniform(0, 2 * pause))
            case = '<testcase file="{}" name="t" time="{}">{}</testcase>'
            cases = (
                case.format(test, spent, "<failure/>" * (mark == "F"))
                for test, spent, mark in results(draw, subset.split())
            )
            (checkout / "report.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")
            self.call(self.binary, "record", "tests", "file", "--session", session, "report.xml", cwd=checkout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--database", help="an empty PostgreSQL database's URL, in place of SQLite")
    parser.add_argument("--pause", type=float, default=20, help="the mean seconds that a client's tests take")
    parser.add_argument("--seconds", type=float, default=150)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        load = Load(arguments.binary.resolve(), Path(scratch), arguments.database)
        key = load.call(load.binary, "token", "create", "--workspace", "bench/load")
        log = Path(scratch, "server.log")
        command = [load.binary, "serve", "--listen", "127.0.0.1:0", "--idle-timeout", "3600"]
        server = stack.enter_context(subprocess.Popen(command, env=load.env, stderr=stack.enter_context(log.open("w"))))
        stack.callback(server.terminate)
        while "\n" not in log.read_text():
            time.sleep(0.05)
        url = json.loads(log.read_text().splitlines()[0])["url"]
        load.env |= {"SMART_TESTS_BASE_URL": url, "SMART_TESTS_TOKEN": key}
        load.prepare()
        for _ in range(IDLE_CONNECTIONS):
            stack.enter_context(socket.create_connection(("127.0.0.1", int(url.rsplit(":", 1)[1]))))
        end = time.monotonic() + arguments.seconds
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(lambda number: load.client(number, arguments.pause, end), range(CLIENTS)))
        peak = next(
            line.split()[1] for line in Path(f"/proc/{server.pid}/status").read_text().splitlines() if "VmHWM" in line
        )
        events = list(map(json.loads, log.read_text().splitlines()))
    served = [event["ms"] / 1000 for event in events if event.get("path", "").endswith("/subset")]
    print(f"{CLIENTS} clients, {len(load.seconds)} loops, {len(load.problems)} errors, {int(peak) >> 10} MiB")
    for name, seconds in (("the whole command", load.seconds), ("in the server", served)):
        cuts = statistics.quantiles(seconds, n=100, method="inclusive")
        print(f"subset, {name}: median {cuts[49]:.2f} s, p99 {cuts[98]:.2f} s, most {max(seconds):.2f} s")
    sys.exit(load.problems[0] if load.problems else 0)


if __name__ == "__main__":
    main()
