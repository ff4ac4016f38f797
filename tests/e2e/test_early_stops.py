"""Reports that end with a failure, and do not say whether their runner stopped there."""

import pytest

TESTS = ["a.py", "b.py", "c.py"]


def build(project, tests, failed=(), name=None):
    session = project.start(build=name)
    project.record(session, tests, failed)
    return session


def verdict(project, session):
    return project.verdict("--build", session.split("/")[1])["verdict"]


def test_a_quarantine_does_not_excuse_the_stop_however_often_it_has_happened(project):
    build(project, TESTS)
    assert verdict(project, build(project, TESTS[:2], ["b.py"])) == "failed"
    project.run("quarantine", "add", "b.py", "--reason", "flaky")
    assert [verdict(project, build(project, TESTS[:2], ["b.py"])) for _ in range(2)] == ["incomplete"] * 2
    assert verdict(project, build(project, TESTS, ["b.py"])) == "passed"


def test_a_retry_must_also_run_what_the_stop_left_out(project):
    build(project, TESTS)
    session = build(project, TESTS[:1], ["a.py"])
    for tests, expected in ((["a.py"], "incomplete"), (["b.py"], "incomplete"), (["c.py"], "passed")):
        project.record(session, tests)
        assert verdict(project, session) == expected


@pytest.mark.parametrize("other_job, expected", [(["c.py"], "passed"), (TESTS, "incomplete")])
def test_another_shard_may_have_run_the_rest_but_not_another_leg(project, other_job, expected):
    project.run("quarantine", "add", "b.py", "--reason", "flaky")
    build(project, TESTS)
    build(project, TESTS[:2], ["b.py"], name="b")
    assert verdict(project, build(project, other_job, name="b")) == expected


def test_a_case_that_was_deleted_is_not_missed(project):
    project.run("quarantine", "add", "b.py", "--reason", "flaky")
    project.commit({"c.py": "one case"})
    build(project, TESTS, ["b.py"])
    project.commit({"c.py": "no case"})
    assert [verdict(project, build(project, TESTS[:2], ["b.py"])) for _ in range(2)] == ["passed"] * 2
