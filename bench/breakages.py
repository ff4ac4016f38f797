"""Plays a project's real commits as pull requests with a nightly full run, and scores what `run` selects for them.

The commits, their breaks and the scorer are those of ../shared/breakages. For a project that is not there, give
--breaks, --profile and --command.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
PYTEST = "PYTHONPATH=src {python} -m pytest -q --continue-on-collection-errors --junitxml={{report}}"
# Each subject's profile and command. They leave out the files that need further packages.
SUBJECTS = {
    "click": ("pytest", PYTEST + " --ignore tests/test_deprecations.py"),
    "sqlparse": ("pytest", PYTEST),
    "sqlglot": ("pytest", PYTEST + " --ignore tests/test_optimizer.py --ignore tests/test_executor.py"),
    "hono": (
        "vitest",
        "node_modules/.bin/vitest run -c {scratch}/vitest.config.mjs --reporter=junit --outputFile={{report}}",
    ),
}
HONO_CONFIG = """import {existsSync} from 'node:fs';
export default {root: process.cwd(), cacheDir: '.git/vite', test: {globals: true, include: ['src/**/*.test.ts'],
  setupFiles: ['./.vitest.config/setup-vitest.ts'].filter(existsSync),
  exclude: ['**/*.case.test.ts', '**/utils/color.test.ts']}};
"""


def preparation(checkout: Path, scratch: Path) -> str:
    """The scorer works in a clone of its own, which borrows the packages that are installed in the checkout."""
    if not (checkout / "node_modules").exists():
        return ""
    (scratch / "vitest.config.mjs").write_text(HONO_CONFIG)
    packages = shlex.quote(str(checkout / "node_modules"))
    return f"test -e node_modules || {{ ln -s {packages}; echo node_modules >>.git/info/exclude; }}; "


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("subject", help=", ".join(SUBJECTS) + ", or any other name")
    parser.add_argument("checkout", type=Path, help="a clone of the subject, with its node_modules if it needs them")
    parser.add_argument("--goal", default="--confidence 90%", help="the options of `run` for a pull request")
    parser.add_argument("--calibrate", nargs="?", const="", help="call it before the first commit, with these options")
    parser.add_argument("--python", default=sys.executable, help="one that has pytest and the subject's packages")
    parser.add_argument("--breaks", type=Path, help="what make_breakages.py has written for the project")
    parser.add_argument("--profile")
    parser.add_argument("--command", help="it runs all tests, and writes a JUnit report to {report}")
    parser.add_argument("--export", type=Path, help="where to leave the store's export, for fit_weights.py")
    for option in ("--last", "--sample", "--every"):
        parser.add_argument(option, help="as for the scorer")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    profile, command = SUBJECTS.get(args.subject, (args.profile, ""))
    program = shlex.quote(str(args.program.resolve()))
    with tempfile.TemporaryDirectory() as folder:
        command = args.command or command.format(python=args.python, scratch=folder)
        env = {**os.environ, "SMART_TESTS_HOME": f"{folder}/store"}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        start = preparation(args.checkout.resolve(), Path(folder))
        scorer: list[str | Path] = [sys.executable, "-B", SHARED / "tools/score_breakages.py", "--verbose"]
        scorer += [args.breaks or SHARED / f"breakages/{args.subject}.jsonl", args.checkout.resolve()]
        scorer += ["--plain", f"{start}env {command}"]
        scorer += ["--nightly", f"{start}{program} run {profile} -- env {command}"]
        scorer += ["--change", f"{start}{program} run {profile} {args.goal} -- env {command}"]
        if args.calibrate is not None:
            scorer += ["--first", f"{start}{program} calibrate {profile} {args.calibrate} -- env {command}"]
        scorer += [f"--{name}={value}" for name in ("last", "sample", "every") if (value := getattr(args, name))]
        figures = json.loads(subprocess.run(scorer, env=env, check=True, stdout=subprocess.PIPE).stdout)
        if args.export:
            subprocess.run([args.program.resolve(), "export", args.export.resolve()], env=env, check=True, cwd=folder)
    names = ["breaks", "caught", "time", "cpu", "nightly_cpu", "first_cpu"]
    print(f"| Subject | {' | '.join(names)} |\n|{'---|' * (len(names) + 1)}")
    print(f"| {args.subject} | {' | '.join(str(figures[name]) for name in names)} |")


if __name__ == "__main__":
    main()
