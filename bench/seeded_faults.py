"""Day one: seeds faults into networkx after one green run, and counts those that `--target 10%` catches."""

import argparse
import ast
import importlib.util
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SWAPS: dict[type, type] = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Lt: ast.GtE, ast.GtE: ast.Lt, ast.Gt: ast.LtE}
SWAPS |= {ast.LtE: ast.Gt, ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
SWAPS |= {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult, ast.And: ast.Or, ast.Or: ast.And}
# A fault may loop for ever, or eat all memory. Either counts as a failure, as it would in CI.
SECONDS_FOR_A_SUBSET, SECONDS_FOR_ALL, MEMORY = 60, 400, 4 << 30


@dataclass
class Fault:
    file: Path
    node: ast.expr
    replacement: str

    def seed(self) -> None:
        lines = self.file.read_bytes().splitlines(keepends=True)
        line = lines[self.node.lineno - 1]
        end = self.node.end_col_offset
        lines[self.node.lineno - 1] = line[: self.node.col_offset] + f"({self.replacement})".encode() + line[end:]
        self.file.write_bytes(b"".join(lines))


def faults_in(file: Path) -> Iterator[Fault]:
    """One for each operator inside a function that has an opposite."""
    functions = [node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.FunctionDef)]
    for node in dict.fromkeys(node for function in functions for node in ast.walk(function)):
        swapped: ast.expr
        if isinstance(node, ast.Compare):
            swapped = ast.Compare(node.left, [SWAPS[type(node.ops[0])](), *node.ops[1:]], node.comparators)
        elif isinstance(node, ast.BinOp) and type(node.op) in SWAPS:
            swapped = ast.BinOp(node.left, SWAPS[type(node.op)](), node.right)
        elif isinstance(node, ast.BoolOp):
            swapped = ast.BoolOp(SWAPS[type(node.op)](), node.values)
        else:
            continue
        if node.lineno == node.end_lineno:
            yield Fault(file, node, ast.unparse(swapped))


class Checkout:
    def __init__(self, binary: Path, root: Path) -> None:
        self.binary, self.root = str(binary), root
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root), "PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
        self.env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "MPLBACKEND": "agg"}
        spec = importlib.util.find_spec("networkx")
        assert spec and spec.origin, "networkx is not installed"
        shutil.copytree(Path(spec.origin).parent, root / "networkx", ignore=shutil.ignore_patterns("__pycache__"))
        (root / ".gitignore").write_text("__pycache__\n.*\n/*.*\n")
        self.tests = sorted(str(path.relative_to(root)) for path in root.rglob("test_*.py"))
        self.call("git", "init", "--quiet", "--initial-branch=main")
        self.commit()

    def call(self, *command: str, stdin: str = "") -> str:
        done = subprocess.run(command, input=stdin, cwd=self.root, env=self.env, text=True, capture_output=True)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return done.stdout

    def commit(self) -> None:
        self.call("git", "add", "networkx")
        self.call("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Change")

    def session(self, build: str) -> str:
        self.call(self.binary, "record", "build", "--build", build)
        return self.call(self.binary, "record", "session", "--build", build, "--test-suite", "unit")

    def passes(self, tests: list[str], seconds: int, *options: str) -> bool:
        command = ["prlimit", f"--as={MEMORY}", sys.executable, "-m", "pytest", "-q", *options, *tests]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, cwd=self.root, env=self.env, stdout=quiet, start_new_session=True) as runner:
            try:
                return runner.wait(seconds) == 0
            except subprocess.TimeoutExpired:
                os.killpg(runner.pid, signal.SIGKILL)
                return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--faults", type=int, default=50, help="how many the full suite must catch")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Checkout(arguments.binary.resolve(), Path(scratch))
        session = checkout.session("green")
        if not checkout.passes(checkout.tests, SECONDS_FOR_ALL, "--junitxml=green.xml"):
            sys.exit("the suite fails without any fault")
        checkout.call(checkout.binary, "record", "tests", "file", "--session", session, "green.xml")

        sources = [path for path in sorted(checkout.root.rglob("*.py")) if "tests" not in path.parts]
        faults = [fault for source in sources if source.name != "conftest.py" for fault in faults_in(source)]
        random.Random(arguments.seed).shuffle(faults)
        outcomes: list[str] = []
        shares = []
        for number, fault in enumerate(faults):
            checkout.call("git", "checkout", "--quiet", "-b", f"fault-{number}", "main")
            fault.seed()
            checkout.commit()
            ask = ["subset", "file", "--target", "10%", "--summary", "summary.json"]
            session = checkout.session(f"fault-{number}")
            subset = checkout.call(checkout.binary, *ask, "--session", session, stdin="\n".join(checkout.tests)).split()
            summary = json.loads((checkout.root / "summary.json").read_text())
            shares.append(summary["selected"]["seconds"] / summary["total"]["seconds"])
            if not checkout.passes(subset, SECONDS_FOR_A_SUBSET, "-x"):
                outcomes.append("caught")
            else:
                outcomes.append("harmless" if checkout.passes(checkout.tests, SECONDS_FOR_ALL, "-x") else "missed")
            place = f"{fault.file.relative_to(checkout.root)}:{fault.node.lineno}"
            print(f"{outcomes[-1]:9}{place}  {fault.replacement}", file=sys.stderr)
            if len(outcomes) - outcomes.count("harmless") == arguments.faults:
                break

    caught, missed = outcomes.count("caught"), outcomes.count("missed")
    print(f"Of {caught + missed} seeded faults that the {len(checkout.tests)} test files catch, --target 10% caught")
    print(f"{caught} ({caught / (caught + missed):.0%}) in {statistics.fmean(shares):.1%} of the expected time.")
    print(f"{outcomes.count('harmless')} more got past the whole suite.")


if __name__ == "__main__":
    main()
