"""A store of each format, as its version wrote it. Run this file to write the current one."""

import gzip
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from harness import Project

STORES = Path(__file__).parent / "stores"
QUESTIONS = [
    ("export",),
    ("health", "--json", "--test-suite", "unit"),
    ("tag", "list", "--json"),
    ("quarantine", "list", "--json", "--all"),
    ("token", "list"),
]


def answers_of(project):
    answers = {" ".join(question): project.run(*question).stdout.splitlines() for question in QUESTIONS}
    answers["export"] = [json.loads(line) for line in answers["export"]]
    models = json.loads(project.run("inspect", "model", "--json").stdout)["suites"]
    return answers | {"learned": [[model[key] for key in ("builds", "tests")] for model in models]}


def holds(now, then):
    """Later versions may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


def format_of(project):
    with closing(sqlite3.connect(project.root / ".git/smart-tests/store.sqlite3")) as database:
        return database.execute("SELECT MAX(version) FROM migrations").fetchone()[0]


def test_every_format_has_its_store(suite):
    assert {path.name for path in STORES.glob("*.sqlite3.gz")} == {
        f"{n + 1}.sqlite3.gz" for n in range(format_of(suite))
    }


@pytest.mark.parametrize("store", sorted(STORES.glob("*.sqlite3.gz")), ids=lambda path: path.name)
def test_it_opens_whole_and_goes_on(project, store):
    project.write({".git/smart-tests/store.sqlite3": gzip.decompress(store.read_bytes())})
    then = json.loads(gzip.decompress(store.with_name(store.name.replace("sqlite3", "json")).read_bytes()))
    now = answers_of(project)
    for question, answer in then.items():
        assert holds(now[question], answer), question
    session = project.start()
    tests = project.subset(session, "--target", "50%", tests=[f"test_{name}.py" for name in "abcd"])["tests"]
    assert len(tests) == 2 and "test_d.py" in tests
    project.record(session, tests)


def write_current(folder):
    project = Project(folder / "repo").init()
    project.tests = [f"test_{name}.py" for name in "abcd"]
    project.commit(dict.fromkeys(project.tests, "import price") | {"price.py": ""})
    project.train(breaks=3)
    project.run("prune", "--older-than", "1w")
    project.run("tag", "add", "critical", "test_d.py")
    project.run("quarantine", "add", "test_b.py", "--reason", "times out", "--by", "ops")
    project.run("token", "revoke", project.run("token", "create", "--workspace", "local/default").stdout.strip())
    project.commit({"price.py": "RATE = 2"})
    session = project.start("--flavor", "os=linux", "--link", "log=https://ci.example.com/1", build="1")
    project.subset(session, "--target", "100%", "--bin", "1/1")
    cases = "".join(f"<testcase file='{test}' name='t' time='1'/>" for test in project.tests[1:])
    cases += "<testcase file='test_a.py' name='t' time='1'><flakyFailure/><system-out>größe</system-out></testcase>"
    project.write({"report.xml": f"<testsuite>{cases}</testsuite>", "build.log": "a log"})
    project.record_report(session, "report.xml")
    project.run("record", "attachment", "--session", session, "build.log")
    project.run("update", "alias", "--alias", "live", "--build", "1")
    STORES.mkdir(exist_ok=True)
    contents = {"json": json.dumps(answers_of(project)).encode()}
    contents["sqlite3"] = (project.root / ".git/smart-tests/store.sqlite3").read_bytes()
    for kind, content in contents.items():
        with (STORES / f"{format_of(project)}.{kind}.gz").open("xb") as file:
            file.write(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_current(Path(scratch))
