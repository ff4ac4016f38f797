"""Drives the real executable in real Git repositories."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SMART_TESTS_BINARY", ROOT / "build/smart-tests"))
SHARED = ROOT.parent / "shared"
needs_reference_data = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is not beside the project")
numbers = itertools.count(1)


def junit(tests, failed=(), seconds=1.0):
    cases = "".join(
        f'<testcase file={quoteattr(test)} name="test_it" time="{seconds}">{"<failure/>" * (test in failed)}</testcase>'
        for test in tests
    )
    return f"<testsuite>{cases}</testsuite>"


class Project:
    def __init__(self, root):
        self.root = root
        self.tests = []
        self.scratch = root.parent / f"{root.name}-scratch"
        # A project's own pytest would otherwise spend its time on removing the old folders of ours.
        temporary = root.parent / f"{root.name}-tmp"
        for folder in (self.scratch, temporary):
            folder.mkdir(parents=True)
        # Nothing of the machine's own CI, Git or smart-tests settings gets in.
        self.env = {
            "PATH": f"{BINARY.parent}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(self.scratch),
            "TMPDIR": str(temporary),
            "LANG": "C.UTF-8",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "ASAN_OPTIONS": "exitcode=99",
            "TSAN_OPTIONS": "exitcode=99 halt_on_error=1",
            "UBSAN_OPTIONS": "exitcode=99",
        }
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}

    def call(self, *command, stdin="", code=0, cwd=".", env=None):
        done = subprocess.run(
            [str(word) for word in command],
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            cwd=self.root / cwd,
            env=self.env | (env or {}),
            capture_output=True,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def run(self, *arguments, **options):
        return self.call(BINARY, *arguments, **options)

    def refusal(self, *arguments, **options):
        """The one line with which the command fails."""
        done = self.run(*arguments, code=1, **options)
        errors = [line for line in done.stderr.splitlines() if line.startswith("smart-tests: error: ")]
        assert len(errors) == 1 and done.stdout == "", done.stdout + done.stderr
        return errors[0]

    def shell(self, script, **options):
        return self.call("bash", "-euo", "pipefail", "-c", script, **options)

    def git(self, *arguments, **options):
        return self.call("git", "-c", "protocol.file.allow=always", *arguments, **options).stdout.strip()

    def init(self):
        self.root.mkdir(exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit({"README": "sample"})
        return self

    def clone(self, *options):
        other = Project(self.root.parent / f"clone{next(numbers)}")
        other.tests = self.tests
        self.git("clone", "--quiet", *options, f"file://{self.root}", other.root)
        return other

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None):
        files = files or {"notes": str(next(numbers))}
        self.write(files)
        self.git("add", "--", *files)
        self.git("commit", "--quiet", "-m", "A private message")
        return self.git("rev-parse", "HEAD")

    def file(self, content, suffix=".xml"):
        """A new file outside the repository."""
        path = self.scratch / f"{next(numbers)}{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *session_options, build=None, build_options=(), suite="unit", **options):
        build = build or f"b{next(numbers)}"
        self.run("record", "build", "--build", build, *build_options, **options)
        return self.run(
            "record", "session", "--build", build, "--test-suite", suite, *session_options, **options
        ).stdout

    def record_report(self, session, report, *arguments, profile="file", **options):
        """The summary, with standard error."""
        summary = self.file("", ".json")
        command = ("record", "tests", profile, "--session", session, "--summary", summary, report, *arguments)
        done = self.run(*command, **options)
        return json.loads(summary.read_text()) | {"stderr": done.stderr}

    def record(self, session, tests, failed=(), seconds=1.0, **options):
        return self.record_report(session, self.file(junit(tests, failed, seconds)), **options)

    def subset(self, session, *arguments, tests=None, profile="file", **options):
        """The summary, with the printed lines as "tests", and standard error."""
        summary = self.file("", ".json")
        options.setdefault("stdin", "".join(f"{test}\n" for test in tests or self.tests))
        done = self.run("subset", profile, "--session", session, "--summary", summary, *arguments, **options)
        return json.loads(summary.read_text()) | {"tests": done.stdout.splitlines(), "stderr": done.stderr}

    def snapshot(self, session, **options):
        """The options for bins that are divided by time, which an embedded store makes only from a snapshot."""
        options.setdefault("stdin", "".join(f"{test}\n" for test in self.tests))
        profile = options.pop("profile", "file")
        done = self.run("subset", profile, "--session", session, "--print-input-snapshot-id", **options)
        return "--input-snapshot-id", done.stdout.strip()

    def verdict(self, *options, **keywords):
        """What `gate` answers, whose exit code must agree."""
        done = self.run("gate", *options, "--json", code=None, **keywords)
        answer = json.loads(done.stdout)
        assert done.returncode == (answer["verdict"] != "passed") == (answer["status"] != "PASSED"), answer
        return answer

    def shown(self, *command):
        return json.loads(self.run(*command, "--json").stdout)

    def ranking(self, subset):
        """What `inspect subset` says of each test, by path."""
        shown = json.loads(self.run("inspect", "subset", "--subset-id", subset["subset_id"], "--json").stdout)
        return {test["test_path"].removeprefix("file="): test for test in shown["subset"] + shown["rest"]}

    def exported(self, *arguments, **options):
        return [json.loads(line) for line in self.run("export", *arguments, **options).stdout.splitlines()]

    def requests(self, *arguments, **options):
        """The bodies that a dry run shows, by the end of their route."""
        shown = {}
        for line in self.run("--dry-run", *arguments, **options).stderr.splitlines():
            if line.startswith("AUDIT:smart-tests:") and " body=" in line:
                route = line.split(" headers=")[0].rsplit("/", 1)[1]
                shown.setdefault(route, []).append(json.loads(line.split(" body=", 1)[1]))
        return shown

    def train(self, breaks=12):
        """Imports a history in which each change breaks the test that it edits, and the next build is green."""
        lines = []
        for number in range(2 * breaks + 1):
            edited = self.tests[number % len(self.tests)]
            tests = [[test, 1.0, "F" if number % 2 and test == edited else "P"] for test in self.tests]
            lines.append({"build": f"old{number}", "time": 1000 + number, "changed": [edited], "tests": tests})
        self.run("import", "-", "--test-suite", "unit", stdin="".join(json.dumps(line) + "\n" for line in lines))
