"""The shared set-up that `run` and reports show for Go, GoogleTest, NUnit and the JVM."""

import json

import pytest
from native_kit import JVM_COMMANDS, loads, origin, set_up_jvm
from runner_kit import needs_all_runners
from runner_samples import java
from test_own_commands import set_up
from test_runner_options import BUILD_GOOGLETEST


def test_a_go_packages_load_is_its_set_up_and_its_share_of_the_linking(project):
    def event(second, action, package, test=None, **more):
        time = f"2026-01-01T00:00:{second:06.3f}Z"
        return {"Time": time, "Action": action, "Package": package} | ({"Test": test} if test else {}) | more

    events = [event(2, "run", "a", "TestA"), event(2, "run", "a", "TestA/x")]
    events += [event(5, "pass", "a", "TestA/x", Elapsed=3), event(5, "pass", "a", "TestA", Elapsed=3)]
    events += [event(5, "pass", "a", Elapsed=5), event(6, "run", "b", "TestB")]
    events += [event(6, action, "b", f"TestB/{name}") for name in "xy" for action in ("run", "pause")]
    events += [event(10, "pass", "b", f"TestB/{name}", Elapsed=4) for name in "xy"]
    events += [event(10, "pass", "b", "TestB", Elapsed=0), event(10, "pass", "b", Elapsed=4)]
    project.record_report(project.start(), project.file("\n".join(map(json.dumps, events)), ".json"), profile="go-test")
    assert loads(project) == {"a": 3, "b": 1} and origin(project, "busy") == 11
    assert [seconds for _, seconds, _ in project.exported()[-1]["tests"]] == [3, 8]


def test_googletests_set_up_of_a_suite_is_a_load(project):
    source = """#include <gtest/gtest.h>
        TEST(A, a) {}
        struct B : testing::Test { static void SetUpTestSuite() { usleep(400000); } };
        TEST_F(B, b) { sleep(3); }
        TEST(C, DISABLED_c) {}
        TEST(D, d) {}"""
    set_up(project, "googletest", {"a.cc": source}, BUILD_GOOGLETEST)
    project.shell("smart-tests run googletest -- ./tests")
    found = loads(project)
    assert set(found) == {"B", "D"} and 0.39 <= found["B"] < 3 and found["D"] < 3 and origin(project, "busy") >= 3.39


def test_an_nunit_fixtures_time_beyond_its_cases_is_a_load(project):
    case = '<test-case name="%s" fullname="N.T.%s" result="Passed" duration="1"/>'
    fixture = f'<test-suite type="TestFixture" fullname="N.T" duration="5">{case % ("A", "A")}{case % ("B", "B")}'
    report = f'<test-run><test-suite type="Assembly" name="T.dll" duration="9">{fixture}</test-suite></test-suite>'
    project.record_report(project.start(), project.file(report + "</test-run>"), profile="nunit")
    assert loads(project) == {"T": 3}


@needs_all_runners
@pytest.mark.parametrize("profile", ["maven", "gradle"])
def test_a_jvm_classs_set_up_is_a_load(project, profile):
    body = "@BeforeAll static void rows() throws Exception { Thread.sleep(1500); } @Test void add() {}"
    set_up_jvm(project, profile, java("a", "ATest", body) | java("a", "BTest"))
    project.shell(f"smart-tests run {profile} -- {JVM_COMMANDS[profile]}")
    assert loads(project)["a.ATest"] >= 1.4
