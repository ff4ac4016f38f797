"""200 workers share a queue of 100,000 tests through two replicas. Their runner only sleeps and writes a report."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

SECONDS_OF_A_TEST = 0.4
RUNNER = f"""sleep $(awk 'END {{ print NR * {SECONDS_OF_A_TEST} }}' "$1")
cat "$1" >>ran
cases=$(sed 's|.*|<testcase file="&" name="t" time="{SECONDS_OF_A_TEST}"/>|' "$1")
echo "<testsuite>$cases</testsuite>" >"$2"
"""
SETTINGS = '[run.file]\ncommand = ["sh", "runner.sh", "{tests_file}", "{report}"]\nlist = ["cat", "tests.txt"]\n'


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def print_calls(logs: list[Path], elapsed: float) -> None:
    calls = defaultdict(list)
    for event in (json.loads(line) for log in logs for line in log.read_text().splitlines()):
        calls[event.get("path", "").rpartition("/")[2]].append(event.get("ms", 0))
    print("| Call | Count | Per second | Median | p99 |\n|---|---|---|---|---|")
    for name in ("subset-of-known-list", "take-batch", "renew-lease", "events"):
        cuts = statistics.quantiles(calls[name], n=100, method="inclusive")
        count = len(calls[name])
        print(f"| `{name}` | {count} | {count / elapsed:.1f} | {cuts[49]:.0f} ms | {cuts[98]:.0f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--database", help="an empty PostgreSQL database's URL, in place of SQLite with one server")
    parser.add_argument("--workers", type=int, default=200)
    parser.add_argument("--tests", type=int, default=100_000)
    parser.add_argument("--apart", type=float, default=0.4, help="the seconds between the starts of two workers")
    args = parser.parse_args()
    program = str(args.program.resolve())
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch, "project")
        folder.mkdir()
        env = {"PATH": os.environ["PATH"], "HOME": scratch, "CI": "true"}
        env["SMART_TESTS_DATABASE"] = args.database or f"{scratch}/team.sqlite3"

        def call(*command: str, stdin: str = "") -> str:
            return subprocess.check_output(command, input=stdin, cwd=folder, env=env, text=True).strip()

        tests = [f"tests/part{number % 500}/test_{number}.py" for number in range(args.tests)]
        files = {"tests.txt": "\n".join(tests), "runner.sh": RUNNER, "smart-tests.toml": SETTINGS, ".gitignore": "ran"}
        for name, text in files.items():
            (folder / name).write_text(text)
        call(
            "sh", "-c", "git init -qb main; git add .; git -c user.name=b -c user.email=b@example.com commit -qm Start"
        )
        env["SMART_TESTS_TOKEN"] = call(program, "token", "create", "--workspace", "bench/queue")
        logs = [Path(scratch, f"{number}.log") for number in range(2 if args.database else 1)]
        servers, urls = [], []
        for log in logs:
            command = [program, "serve", "--listen", "127.0.0.1:0"]
            servers.append(
                stack.enter_context(subprocess.Popen(command, env=env, stderr=stack.enter_context(log.open("w"))))
            )
            stack.callback(servers[-1].terminate)
            while "\n" not in log.read_text():
                time.sleep(0.05)
            urls.append(json.loads(log.read_text().splitlines()[0])["url"])
        env["SMART_TESTS_BASE_URL"] = urls[0]
        earlier = {"build": "old", "changed": [], "tests": [[test, SECONDS_OF_A_TEST, "P"] for test in tests]}
        call(program, "import", "-", "--test-suite", "file", stdin=json.dumps(earlier))

        output = stack.enter_context(Path(scratch, "workers.log").open("a+"))
        started, workers = time.monotonic(), []
        for number in range(args.workers):
            own = env | {"SMART_TESTS_BASE_URL": urls[number % len(urls)]}
            command = [program, "run", "file", "--queue", "--build", "b", "--branch", "main"]
            workers.append(subprocess.Popen(command, cwd=folder, env=own, stderr=output))
            time.sleep(args.apart)
        failed = sum(worker.wait() != 0 for worker in workers)
        elapsed = time.monotonic() - started
        ideal = args.tests * SECONDS_OF_A_TEST / args.workers + args.apart * args.workers / 2
        busy = sum(cpu_seconds(server.pid) for server in servers)
        print(f"{elapsed:.0f} s, of an ideal {ideal:.0f} s. The servers took {busy:.0f} s of CPU time.")
        print_calls(logs, elapsed)
        verdict = json.loads(call(program, "gate", "--build", "b", "--json"))["verdict"]
        is_once = sorted((folder / "ran").read_text().split()) == sorted(tests)
        print(f"The gate says {verdict}. {failed} workers failed. Each test ran once: {'yes' if is_once else 'NO'}")
        sys.exit(failed > 0 or not is_once)


if __name__ == "__main__":
    main()
