import json

import pytest


def ranked(suite, *options, **keywords):
    subset = suite.subset(suite.start(), *options, **keywords)
    return subset["tests"], suite.ranking(subset)


def test_new_and_flaky_tests_can_be_left_out(suite):
    flaky, broken = suite.tests[:2]
    session = suite.start()
    suite.record(session, suite.tests, failed=[flaky, broken])
    suite.record(session, [flaky])
    suite.commit()
    options = ("--target", "100%", "--ignore-new-tests", "--ignore-flaky-tests-above", "0.5")
    tests, ranking = ranked(suite, *options, tests=[*suite.tests, "test_new.py"])
    assert sorted(tests) == suite.tests[1:]
    assert (
        ranking[flaky]["reason"] == "left out for its flakiness of 1.00" and "new" in ranking["test_new.py"]["reason"]
    )
    assert flaky not in ranked(suite, "--goal-spec", "dropFlakyTests(score=0.5), select(timePercentage=100%)")[0]


def test_recent_failures_and_mapped_tests_come_first(suite):
    failed, mapped = suite.tests[3], suite.tests[9]
    suite.record(suite.start(), suite.tests, failed=[failed])
    suite.commit()
    suite.record(suite.start(), suite.tests)
    suite.commit({"db/schema.sql": "", suite.tests[0]: "# edited"})
    assert ranked(suite, "--time", "1", "--prioritize-tests-failed-within-hours", "2")[0] == [failed]
    assert ranked(suite, "--goal-spec", "prioritizeRecentlyFailed(time=2h),select(timePercentage=5%)")[0] == [failed]
    folders = {"db": [f"file={mapped}"], "web": [f"file={failed}"]}
    mapping = suite.file(json.dumps({"format": "prioritized-tests-v1", "mappings": {".": folders}}))
    assert ranked(suite, "--time", "2", "--prioritized-tests-mapping", mapping)[0] == [mapped, suite.tests[0]]


def test_rotation_reaches_every_test(suite):
    ran = []
    for _ in range(4):
        suite.commit()
        session = suite.start()
        tests = suite.subset(session, "--goal-spec", "select(timePercentage=25%),sortByNotRecentlySelected()")["tests"]
        suite.record(session, tests)
        ran += tests
    assert sorted(ran) == suite.tests


@pytest.mark.embedded
@pytest.mark.parametrize(
    "spec, words",
    [
        ("selct(confidence=9%)", "position 1: 'selct'"),
        ("select(confidence=90)", "position 19: '90'"),
        ("select(confidence=90%", "position 22: expected ')'"),
        ("select(time=1m),prioritizeByTestMapping()", "position 17: this step needs"),
    ],
)
def test_a_bad_spec_is_refused_with_its_position(project, spec, words):
    assert words in project.refusal("subset", "file", "--session", project.start(), "--goal-spec", spec, stdin="a.py")
