"""Plays a small project's first day: one full run, then a mistake, and a subset that catches it."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path


class Project:
    def __init__(self, root: Path, executable: Path) -> None:
        self.root = root
        # The demo must not read or write a real store, nor take this machine's CI variables for its own.
        self.environment = {
            "PATH": f"{executable.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(root),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "-q --tb=line -p no:cacheprovider",
        }
        for role in ("AUTHOR", "COMMITTER"):
            self.environment[f"GIT_{role}_NAME"] = "Demo"
            self.environment[f"GIT_{role}_EMAIL"] = "demo@example.com"
            # With fixed dates the commits are the same each time, and so is the draw for learning runs.
            self.environment[f"GIT_{role}_DATE"] = "2026-01-01T12:00:00Z"
        shutil.copytree(Path(__file__).parent / "project", root, dirs_exist_ok=True)
        self.run("git init --quiet --initial-branch=main && git add . && git commit --quiet -m 'Start the project'")

    def run(self, command: str, expected_code: int = 0) -> float:
        """Gives the seconds that the command took."""
        start = time.monotonic()
        done = subprocess.run(command, shell=True, cwd=self.root, env=self.environment, stdin=subprocess.DEVNULL)
        if done.returncode != expected_code:
            sys.exit(f"`{command}` exited with {done.returncode}, and should have with {expected_code}.")
        return time.monotonic() - start

    def show(self, heading: str, command: str, expected_code: int = 0) -> float:
        print(f"\n{heading}\n\n$ {command}", flush=True)
        return self.run(command, expected_code)


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="smart-tests-demo-") as folder:
        project = Project(Path(folder), Path(sys.argv[1]).resolve())
        project.show(
            "1. The first run takes every test, and notes which functions each one executes.",
            "smart-tests run pytest -- python3 -m pytest",
        )
        project.run("git switch --quiet --create simplify")
        project.show(
            "2. A branch makes a mistake. No test of this project has ever failed.",
            "sed -i 's/max(merged\\[-1\\]\\[1\\], end)/end/' toolbox/intervals.py && git commit --quiet -am Simplify",
        )
        subset = project.show(
            "3. Only the tests that the change can affect run.",
            "smart-tests run pytest --confidence 90% -- python3 -m pytest",
            expected_code=1,
        )
        project.show("4. Why a test was taken.", "smart-tests explain same_points")
        whole = project.show("5. Plain pytest on the same commit, to compare.", "python3 -m pytest", expected_code=1)
        print(f"\nThe subset caught the mistake in {subset:.1f} s, where the whole suite took {whole:.1f} s.")


if __name__ == "__main__":
    main()
