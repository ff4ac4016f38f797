import json

import pytest


def gate(project, *options, code=0):
    return json.loads(project.run("gate", *options, "--json", code=code).stdout)


def quarantined(project, *options):
    return json.loads(project.run("quarantine", "list", "--json", *options).stdout)


def test_a_quarantined_failure_is_ignored_until_the_test_has_passed_enough(suite):
    test, other = suite.tests[:2]
    session = suite.start()
    suite.record(session, suite.tests, failed=[test])
    assert "| FAILED | 0                     | 1 " in suite.run("gate", "--session", session, code=1).stdout
    suite.run("quarantine", "add", test, "--reason", "times out", "--by", "ops")
    assert gate(suite, "--session", session)["quarantinedFailures"] == 1
    for failed, passes in (([], 1), ([test, other], 0), ([], 1)):
        session = suite.start()
        suite.record(session, suite.tests, failed=failed)
        assert gate(suite, "--session", session, code=len(failed) // 2)["actionableFailures"] == len(failed) // 2
        assert [(each["by"], each["reason"], each["passes"]) for each in quarantined(suite)] == [
            ("ops", "times out", passes)
        ]
    suite.run("quarantine", "remove", test)
    assert quarantined(suite) == [] and len(quarantined(suite, "--all")) == 1


def test_missing_results_fail_the_gate(suite):
    session = suite.start()
    assert "no results" in gate(suite, "--session", session, code=1)["problems"][0]
    suite.subset(session, tests=[*suite.tests, "tests/helper.py"])
    suite.record(session, suite.tests[1:])
    assert gate(suite, "--session", session, code=1)["missingTests"] == [[{"type": "file", "name": suite.tests[0]}]]
    suite.record(session, suite.tests[:1])
    assert gate(suite, "--session", session)["status"] == "PASSED"
    suite.record_report(session, suite.file("<testsuite><testcase"), code=1)
    assert "could not be read" in gate(suite, "--session", session, code=1)["problems"][0]


def test_a_build_needs_every_bin(suite):
    suite.run(
        "subset", "file", "--session", suite.start(build="b"), "--print-input-snapshot-id", stdin="\n".join(suite.tests)
    )
    first = suite.start(build="b")
    suite.record(first, suite.subset(first, "--bin", "1/2")["tests"])
    assert "such as 2/2" in gate(suite, "--build", "b", code=1)["problems"][0]
    second = suite.start(build="b")
    tests = suite.subset(second, "--bin", "2/2")["tests"]
    assert len(gate(suite, "--build", "b", code=1)["missingTests"]) == 10
    suite.record(second, tests, failed=tests[:1])
    assert gate(suite, "--build", "b", code=1)["actionableFailures"] == 1
    suite.record(suite.start(build="b"), tests[:1])
    assert gate(suite, "--build", "b")["status"] == "PASSED"


@pytest.mark.embedded
def test_the_rule_quarantines_only_the_flaky_case_and_releases_it(project):
    def record(*bodies):
        cases = "".join(
            f"<testcase file='test_a.py' name='{name}'>{body}</testcase>" for name, body in zip("xy", bodies)
        )
        project.commit()
        session = project.start()
        project.record_report(session, project.file(f"<testsuite>{cases}</testsuite>"))
        return session

    for _ in range(3):
        record("<flakyFailure/>", "")
    assert quarantined(project) == []
    project.run("quarantine", "rule", "--min-flake-rate", "50%", "--release-after", "2")
    (entry,) = quarantined(project)
    assert entry["test"].endswith("#testcase=x") and (entry["by"], entry["reason"]) == (
        "the rule",
        "flaked in 3 of 3 runs",
    )
    gate(project, "--session", record("<failure/>", ""))
    gate(project, "--session", record("", "<failure/>"), code=1)
    record("", "")
    record("<flakyFailure/>", "")
    assert "passing in 2 sessions" in quarantined(project, "--all")[0]["released"] and quarantined(project) == []


@pytest.mark.embedded
def test_run_ignores_a_quarantined_failure_and_nothing_else(project):
    project.commit({"test_a.py": "def test_bad(): assert False\ndef test_good(): pass"})
    project.run("quarantine", "add", "test_a.py::test_bad", "--reason", "known")
    done = project.run("run", "pytest", "--", "pytest")
    assert "1 failed, 1 passed" in done.stdout and "test_bad failed, and is in quarantine" in done.stderr
    assert "did not get to every test" in project.run("run", "pytest", "--", "pytest", "-x", code=1).stderr
    project.commit({"test_b.py": "def test_also_bad(): assert False"})
    project.run("run", "pytest", "--retries", "1", "--", "pytest", code=1)


@pytest.mark.embedded
def test_gate_fails_in_an_outage(project, serve):
    server = serve()
    session = project.start(env=server.env)
    server.kill()
    project.refusal("gate", "--session", session, env=server.env)
