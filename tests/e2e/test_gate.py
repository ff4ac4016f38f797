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
    assert "passing in 2 builds" in quarantined(project, "--all")[0]["released"] and quarantined(project) == []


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


def test_a_retried_job_clears_the_gate_and_a_lost_shard_does_not(suite):
    suite.start(build="b")
    suite.record(suite.start(build="b"), suite.tests[:10])
    assert "recorded no results" in gate(suite, "--build", "b", code=1)["problems"][0]
    suite.record(suite.start(build="b"), suite.tests[10:])
    assert gate(suite, "--build", "b")["status"] == "PASSED"
    suite.record(suite.start(build="b", suite="other"), ["a.py"], failed=["a.py"])
    suite.commit()
    suite.record(suite.start(build="b"), suite.tests)
    assert gate(suite, "--build", "b", code=1)["actionableFailures"] == 1


def test_a_shared_session_needs_every_bin_and_an_allowed_nothing_says_so(suite):
    session = suite.start()
    whole = suite.subset(session, "--target", "100%", "--split")["tests"][0]
    suite.record(session, suite.run("split-subset", "file", "--subset-id", whole, "--bin", "1/3").stdout.split())
    assert "2 bins" in gate(suite, "--session", session, code=1)["problems"][0]
    session = suite.start()
    suite.subset(session, "--tag", "none", "--allow-empty")
    assert "0 tests selected" in suite.run("gate", "--session", session).stderr
    assert suite.run("report", "--session", session).stdout.startswith("## ⚠️ 0 tests selected")


@pytest.mark.embedded
def test_a_quarantine_covers_only_what_was_named(project):
    project.commit({"api/test_a.py": "import missing", "web/api/test_b.py": ""})
    for name in ("api/", "t.py::m[2*3]", "t.py::url[?q=1#top]"):
        project.run("quarantine", "add", name, "--reason", "why")
    cases = [("api/test_a.py", "x"), ("t.py", "m[2*3]"), ("web/api/test_b.py", "x"), ("t.py", "m2")]
    report = "".join(f"<testcase file='{file}' name='{name}'><failure/></testcase>" for file, name in cases)
    session = project.start()
    project.record_report(session, project.file(f"<testsuite>{report}</testsuite>"))
    assert gate(project, "--session", session, code=1)["quarantinedFailures"] == 2
    project.run("run", "pytest", "--build", "b", "--", "pytest", code=2)
    gate(project, "--build", "b", code=1)
    project.run("quarantine", "remove", "api")


@pytest.mark.embedded
def test_passes_count_once_a_build_also_from_other_stores(suite):
    test = suite.tests[0]
    suite.run("quarantine", "add", test, "--reason", "why")
    for failed, passes in (([], 1), ([test], 0)):
        start, exports = suite.run("export").stdout, []
        for number, failures in enumerate((failed, [], [])):
            own = {"env": {"SMART_TESTS_HOME": str(suite.scratch / f"{passes}{number}")}}
            suite.run("import", "-", stdin=start, **own)
            suite.record(suite.start("--flavor", f"n={number}", build=f"x{passes}", **own), [test], failures, **own)
            exports.append(suite.run("export", **own).stdout)
        for export in exports:
            suite.run("import", "-", stdin=export)
        assert quarantined(suite)[0]["passes"] == passes
