"""Stores of each format, as their versions wrote them. Run this file to write those of the current format."""

import gzip
import json
import random
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from harness import Project

STORES = Path(__file__).parent / "stores"
MANY_TESTS = [f"tests/test_{name}.py" for name in "abcdefghijklmnopqrstuvwx"]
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


def install(project, store):
    """Gives what the store's own version answered."""
    project.write({".git/smart-tests/store.sqlite3": gzip.decompress(store.read_bytes())})
    return json.loads(gzip.decompress(store.with_name(store.name.replace("sqlite3", "json")).read_bytes()))


@pytest.mark.parametrize("store", sorted(STORES.glob("*.sqlite3.gz")), ids=lambda path: path.name)
def test_it_opens_whole_and_goes_on(project, store):
    then = install(project, store)
    now = answers_of(project)
    for question, answer in then.items():
        assert holds(now[question], answer), question
    session = project.start()
    tests = project.subset(session, "--target", "50%", tests=[f"test_{name}.py" for name in "abcd"])["tests"]
    assert len(tests) == 2 and "test_d.py" in tests
    project.record(session, tests)


def test_a_backup_keeps_the_old_format(project):
    install(project, STORES / "1.sqlite3.gz")
    copy = project.scratch / "copy.sqlite3"
    project.run("backup", copy)
    assert format_of(project) == 1
    copy.replace(project.root / ".git/smart-tests/store.sqlite3")
    assert format_of(project) == 1 and project.exported() != []


def predictions_of(project):
    """All that the model says of a new change, which rests on every part of the learned history."""
    (model,) = json.loads(project.run("inspect", "model", "--json").stdout)["suites"]
    project.commit({"src/part3.py": "RATE = 2", "smart-tests.toml": 'learning_runs = "0%"'})
    session = project.start("--flavor", "os=mac")
    subset = project.subset(session, "--confidence", "80%", "--use-case", "one-commit", tests=MANY_TESTS)
    return {"model": model, "tests": subset["tests"], "ranking": project.ranking(subset)}


@pytest.mark.parametrize("store", sorted(STORES.glob("trained/*.sqlite3.gz")), ids=lambda path: path.name)
def test_a_pruned_and_trained_one_predicts_as_it_did(project, store):
    then = install(project, store)
    assert then["model"]["fits_adopted"] > 0 and project.exported() == []
    now = predictions_of(project)
    # The suite's trees are grown again on a newer prior, which moves the exact chances and nothing else.
    assert holds(now["model"], {key: value for key, value in then["model"].items() if key != "evidence"})
    assert set(now["tests"][:2]) == set(then["tests"][:2])
    for test, was in then["ranking"].items():
        assert now["ranking"][test]["estimated_duration_sec"] == was["estimated_duration_sec"]
    first, was_first = (answers["ranking"]["tests/test_j.py"] for answers in (now, then))
    assert first["reason"].split(";")[0] == was_first["reason"].split(";")[0]
    assert first["density"] == pytest.approx(was_first["density"], rel=0.35)


def save(project, folder, ask):
    """The store is read before it is asked, since asking may add to it."""
    contents = {"sqlite3": (project.root / ".git/smart-tests/store.sqlite3").read_bytes()}
    contents["json"] = json.dumps(ask(project)).encode()
    folder.mkdir(exist_ok=True)
    for kind, content in contents.items():
        with (folder / f"{format_of(project)}.{kind}.gz").open("xb") as file:
            file.write(gzip.compress(content, mtime=0))


def write_trained(folder):
    """Each change to a part breaks one test whose name does not show it, so the suite's own trees have work to do."""
    dice, lines = random.Random(1), []
    for number in range(160):
        part = dice.randrange(6)
        failing = {MANY_TESTS[part * 3]} if number % 2 else {MANY_TESTS[-1]} if dice.random() < 0.2 else set()
        line = {"build": f"old{number}", "time": 1000 + number, "changed": [f"src/part{part}.py"]}
        for flavor, slowness in (("os=linux", 1), ("os=mac", 2))[: 1 + (number % 3 == 0)]:
            times = [round(slowness * (n + 1) ** 2.6 * dice.uniform(0.9, 1.1), 3) for n in range(len(MANY_TESTS))]
            tests = [[test, time, "PF"[test in failing]] for test, time in zip(MANY_TESTS, times)]
            lines.append(line | {"branch": "topic" if number % 7 == 5 else "main", "flavor": flavor, "tests": tests})
    project = Project(folder / "trained").init()
    project.run("import", "-", "--test-suite", "unit", stdin="".join(json.dumps(line) + "\n" for line in lines))
    project.run("prune", "--older-than", "1w")
    save(project, STORES / "trained", predictions_of)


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
    save(project, STORES, answers_of)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_current(Path(scratch))
        write_trained(Path(scratch))
