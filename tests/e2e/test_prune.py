import json

import pytest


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
    assert suite.exported() == exported and "needs a unit" in suite.refusal("prune", "--older-than", "30")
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
