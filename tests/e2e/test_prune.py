import json
import sqlite3
import time
from contextlib import closing

import pytest
from servers import wait_until


def model_of(project):
    (model,) = json.loads(project.run("inspect", "model", "--json").stdout)["suites"]
    return model


@pytest.mark.parametrize("mode", ["embedded", "postgresql"])
def test_pruning_keeps_what_was_learned(suite, mode):
    suite.train(breaks=25)
    suite.run("update", "alias", "--alias", "kept", "--build", "old3")
    old = ("--timestamp", "1971-01-01")
    session = suite.start(*old, build_options=old)
    suite.record(session, suite.subset(session, "--target", "30%")["tests"])
    suite.run("record", "attachment", "--session", session, suite.file("a log", ".log"))
    recent = suite.start()
    suite.record(recent, suite.tests, failed=suite.tests[:1])
    model, exported = model_of(suite), suite.exported()
    place = ()
    if mode != "embedded":
        assert "needs admin" in suite.refusal("prune", "--older-than", "30d")
        place = ("--database", suite.server.database, "--workspace", "acme/ws")
    assert "Would drop 52 sessions" in suite.run("--dry-run", "prune", "--older-than", "30d", *place).stderr
    assert suite.exported() == exported
    suite.run("prune", "--older-than", "30d", *place)
    assert [line["build"] for line in suite.exported()][0] == "old3" and len(suite.exported()) == 3
    assert model_of(suite) == model
    # A late result makes it learn again, from what was kept.
    suite.record(recent, suite.tests[:1])
    suite.record(suite.start(), suite.tests)
    assert model_of(suite)["builds"] == model["builds"] + 1
    suite.commit({suite.tests[5]: "# edited"})
    subset = suite.subset(suite.start())
    assert subset["basis"] in ("goal", "learning-run") and suite.tests[5] in subset["tests"]


def test_pruning_everything_shrinks_the_file_and_ranks_as_before(project):
    project.tests = [f"test_{n}.py" for n in range(300)]
    project.train(breaks=10)
    copy = {"SMART_TESTS_HOME": str(project.scratch / "copy")}
    project.run("import", "-", stdin=project.run("export").stdout, env=copy)
    file = project.root / ".git/smart-tests/store.sqlite3"
    before = file.stat().st_size
    project.run("prune", "--older-than", "1w")
    assert file.stat().st_size < before and project.exported() == []
    orders = [project.subset(project.start(env=env), "--target", "50%", env=env)["tests"] for env in ({}, copy)]
    assert orders[0] == orders[1]


def daily_history(project, days, first=0):
    """A build a day, up to now. Every third breaks the test that it edits."""
    lines = []
    for day in range(first, first + days):
        edited = project.tests[day % 20]
        tests = [[test, 1, "F" if day % 3 == 0 and test == edited else "P"] for test in project.tests]
        lines.append(
            {"build": f"d{day}", "time": time.time() - (40 - day) * 86400, "changed": [edited], "tests": tests}
        )
    return "import", project.file("\n".join(map(json.dumps, lines))), "--test-suite", "unit"


@pytest.mark.parametrize("mode", ["embedded", "postgresql"])
def test_all_that_comes_after_pruning_is_learned_once(suite, mode):
    history = daily_history(suite, 40)
    suite.run(*history)
    wait_until(lambda: model_of(suite)["builds"] == 41)
    kept = suite.exported("--build", "d5")[0]["smart_tests"]["session"]["id"]
    place = () if mode == "embedded" else ("--database", suite.server.database, "--workspace", "acme/ws")
    assert "Dropped 5 sessions" in suite.run("prune", "--older-than", "852h", *place).stderr
    model = model_of(suite)
    assert "Left out 5 sessions" in suite.run(*history).stderr and model_of(suite) == model
    suite.record(f"builds/d5/test_sessions/{kept}", suite.tests[:1], failed=suite.tests[:1])
    # A server learns in the background.
    wait_until(lambda: model_of(suite)["failing_runs"] == model["failing_runs"] + 1)
    suite.run(*daily_history(suite, 3, first=-3))
    wait_until(lambda: model_of(suite)["builds"] == model["builds"] + 3)
    suite.run("prune", "--older-than", "0s", *place)
    assert model_of(suite)["builds"] == model["builds"] + 3 and suite.exported() == []


def test_candidates_of_another_shape_keep_what_was_learned(project):
    ids = [f"test_{file}.py::test_{case}" for file in "abcde" for case in "xy"]
    cases = (f"<testcase classname='test_{file}' name='test_{case}' time='1'/>" for file in "abcde" for case in "xy")
    project.commit({f"test_{file}.py": "" for file in "abcde"})
    project.record_report(project.start(), project.file(f"<testsuite>{''.join(cases)}</testsuite>"), profile="pytest")
    project.run("prune", "--older-than", "0s")
    for whole in "abcde":
        tests = [name for name in ids if not name.startswith(f"test_{whole}")] + [f"test_{whole}.py"]
        assert project.subset(project.start(), "--target", "50%", tests=tests, profile="pytest")["basis"] == "goal"


def test_a_damaged_model_is_not_traded_for_the_results(suite):
    suite.run("verify")
    with closing(sqlite3.connect(suite.root / ".git/smart-tests/store.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE checkpoints SET history = x'00'")
    exported = suite.exported()
    assert "damaged" in suite.refusal("prune", "--older-than", "0s") and suite.exported() == exported
    assert "damaged" in suite.refusal("verify")


def test_an_age_must_be_clear(suite):
    suite.run(*daily_history(suite, 40))
    for age in ("6m", "30", "3x", "-1d", "1.5d"):
        assert "needs a unit" in suite.refusal("prune", f"--older-than={age}")
    for age, count in {"1mo": 10, "5 weeks": 6, "400d": 0, "2Y": 0, "30min": 40}.items():
        assert f"Would drop {count} sessions" in suite.run("--dry-run", "prune", "--older-than", age).stderr
    assert "no store here" in suite.refusal("prune", "--older-than", "1y", "--database", "typo.sqlite3")
