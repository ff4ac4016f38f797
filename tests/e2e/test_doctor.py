import json

import pytest
from harness import junit


def problems(project, **options):
    done = project.run("doctor", "--json", code=None, **options)
    found = [problem["check"] for problem in json.loads(done.stdout)["problems"]]
    assert done.returncode == bool(found)
    return found


def test_a_sound_pipeline_has_no_problems(suite):
    for _ in range(2):
        suite.commit()
        session = suite.start()
        suite.record(session, suite.subset(session)["tests"])
    assert problems(suite, env={"CI": "true"}) == [] and "No problems" in suite.run("doctor").stdout


@pytest.mark.embedded
def test_a_shallow_clone_and_a_store_that_is_lost_between_runs(suite):
    clone = suite.clone("--depth=1")
    clone.record(clone.start(), suite.tests)
    assert problems(clone, env={"CI": "true"}) == ["empty-store", "shallow-clone"]
    assert "fetch-depth: 0" in clone.run("doctor", code=1).stdout


def test_sessions_without_results(suite):
    for _ in range(3):
        suite.subset(suite.start())
    assert problems(suite) == ["no-results"]


def test_suite_names_that_differ(suite):
    suite.subset(suite.start(suite="Unit"))
    assert problems(suite) == ["suite-names"]


def test_runners_that_differ_and_results_that_match_nothing(suite):
    session = suite.start()
    suite.subset(session)
    suite.record_report(session, suite.file(junit(suite.tests)), profile="ctest")
    assert problems(suite) == ["runners", "unmatched"]


def test_unstable_ids(suite):
    for number in range(3):
        suite.record(suite.start(), [*suite.tests, f"tmp{number}/test_a.py", f"tmp{number}/test_b.py"])
    assert "unstable-ids" in problems(suite)


def test_no_full_runs(suite):
    for _ in range(3):
        suite.commit()
        session = suite.start()
        suite.record(session, suite.subset(session, "--target", "20%")["tests"])
    assert problems(suite) == ["no-full-runs"]


def test_a_mistyped_tag_pattern(suite):
    suite.commit({"smart-tests.toml": f'[tags]\ncritical = ["{suite.tests[0]}", "test/smoke/"]'})
    suite.record(suite.start(), suite.tests)
    assert problems(suite) == ["unused-tag"] and "'test/smoke/'" in suite.run("doctor", code=1).stdout
