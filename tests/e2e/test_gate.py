import json

import pytest
from harness import junit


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
    assert "went into quarantine after this run" in gate(suite, "--session", session, code=1)["notes"][0]
    excused = suite.start()
    suite.record(excused, suite.tests, failed=[test])
    assert gate(suite, "--session", excused)["quarantinedFailures"] == 1
    for failed, passes in (([], 1), ([test, other], 0), ([], 1)):
        session = suite.start()
        suite.record(session, suite.tests, failed=failed)
        assert gate(suite, "--session", session, code=len(failed) // 2)["actionableFailures"] == len(failed) // 2
        assert [(each["by"], each["reason"], each["passes"]) for each in quarantined(suite)] == [
            ("ops", "times out", passes)
        ]
    suite.run("quarantine", "remove", test)
    assert quarantined(suite) == [] and len(quarantined(suite, "--all")) == 1
    assert gate(suite, "--session", excused)["verdict"] == "passed"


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
    frozen = suite.snapshot(suite.start(build="b"))
    first = suite.start(build="b")
    suite.record(first, suite.subset(first, *frozen, "--bin", "1/2")["tests"])
    assert "such as 2/2" in gate(suite, "--build", "b", code=1)["problems"][0]
    second = suite.start(build="b")
    tests = suite.subset(second, *frozen, "--bin", "2/2")["tests"]
    assert len(gate(suite, "--build", "b", code=1)["missingTests"]) == 10
    suite.record(second, tests, failed=tests[:1])
    assert gate(suite, "--build", "b", code=1)["actionableFailures"] == 1
    suite.record(second, tests[:1])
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
    assert "1 passed, 1 xfailed" in done.stdout and "test_bad failed, and is in quarantine" in done.stderr
    assert "1 passed, 1 xfailed" in project.run("run", "pytest", "--", "pytest", "-x").stdout
    project.commit({"test_b.py": "def test_also_bad(): assert False"})
    project.run("run", "pytest", "--retries", "1", "--", "pytest", code=1)


@pytest.mark.embedded
def test_gate_fails_in_an_outage(project, serve):
    server = serve()
    session = project.start(env=server.env)
    server.kill()
    project.refusal("gate", "--session", session, env=server.env)


def test_a_reused_name_stands_for_the_latest_code_of_each_suite(suite):
    suite.record(suite.start(build="b"), suite.tests, failed=suite.tests[:2])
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


def test_a_silent_shard_fails_the_gate_however_small_it_is(suite):
    suite.start(build="b")
    suite.record(suite.start(build="b"), suite.tests)
    assert "recorded no results" in gate(suite, "--build", "b", code=1)["problems"][0]


def test_a_listed_case_is_required_and_a_loose_file_is_only_named(project):
    report = "<testsuite><testcase file='test_a.py' classname='test_a' name='old'/></testsuite>"
    loose, exact, jest = (project.start(suite=name) for name in ("loose", "exact", "jest"))
    project.subset(loose, tests=["test_a.py", "test_new.py"])
    project.record_report(loose, project.file(report))
    assert "test_new.py" in gate(project, "--session", loose)["notes"][0]
    project.subset(exact, tests=["test_a.py::old", "test_a.py::new"], profile="pytest")
    project.record_report(exact, project.file(report), profile="pytest")
    project.subset(jest, tests=["a.test.js", "new.test.js"], profile="jest")
    project.record(jest, ["a.test.js"], profile="jest")
    for session in (exact, jest):
        assert len(gate(project, "--session", session, code=1)["missingTests"]) == 1


def test_a_suite_that_is_absent_is_named_and_can_be_required(suite):
    for build in ("1", "2"):
        suite.commit()
        suite.record(suite.start(build=build), suite.tests)
        suite.record(suite.start(build=build, suite="e2e"), ["e2e.py"])
    suite.git("checkout", "--quiet", "-b", "topic")
    for build, suites in (("3", ["unit", "e2e"]), ("4", ["unit"])):
        suite.commit()
        for name in suites:
            suite.record(suite.start(build=build, suite=name), suite.tests)
    assert gate(suite, "--build", "3")["notes"] == []
    assert "suite e2e ran in all recent builds" in gate(suite, "--build", "4")["notes"][0]
    suite.write({"smart-tests.toml": 'required_suites = ["unit", "e2e"]'})
    assert "require suite e2e" in gate(suite, "--build", "4", code=1)["problems"][0]


def test_agents_that_merge_anew_test_the_same_code(suite):
    suite.git("checkout", "--quiet", "-b", "topic", "HEAD~")
    suite.commit({suite.tests[0]: "edited"})
    suite.git("checkout", "--quiet", "main")
    shared = {"SMART_TESTS_HOME": str(suite.root / ".git/smart-tests"), "CHANGE_TARGET": "main", "JENKINS_URL": "x"}
    for number in (1, 2):
        agent = suite.clone()
        agent.env |= {key: value for key, value in suite.env.items() if key.startswith("SMART")} | shared
        agent.git("checkout", "--quiet", "--detach", "origin/topic")
        agent.git("merge", "--quiet", "-m", f"Merge on agent {number}", "origin/main")
        session = agent.start(build="pr")
        subset = agent.subset(session, "--target", "100%", "--bin", f"{number}/2")
        assert subset["change"]["known"]
        agent.record(session, subset["tests"], failed=suite.tests[:1])
    answer = gate(suite, "--build", "pr", code=1)
    assert (answer["actionableFailures"], answer["problems"], answer["missingTests"]) == (1, [], [])


def test_a_report_left_by_another_session_is_no_result(suite):
    first = suite.start("--flavor", "py=1", build="b")
    report = suite.file(junit(suite.tests))
    suite.record_report(first, report)
    assert suite.record_report(suite.start("--flavor", "py=2", build="b"), report)["stale_reports"] == [str(report)]
    assert gate(suite, "--build", "b", code=1)["verdict"] == "incomplete"


@pytest.mark.embedded
def test_a_report_that_ends_at_a_quarantined_failure_is_held_against_the_last(project):
    source = "import os\ndef test_a(): assert not os.getenv('BAD')\ndef test_b(): pass"
    project.commit({"test_a.py": source})
    project.run("quarantine", "add", "test_a.py::test_a", "--reason", "why")
    for options, env, verdict in (
        ([], {}, "passed"),
        ([], {"BAD": "1"}, "passed"),
        (["-x"], {"BAD": "1"}, "incomplete"),
    ):
        session = project.start()
        project.call("pytest", "--junitxml=report.xml", *options, env=env, code=None)
        project.record_report(session, "report.xml", profile="pytest")
        assert project.verdict("--session", session)["verdict"] == verdict


@pytest.mark.embedded
def test_results_that_wait_in_the_outbox_hold_up_the_gate(project, serve):
    server = serve()
    project.env |= server.env
    session = project.start(build="b")
    project.record(session, ["a.py"])
    server.kill()
    project.record(session, ["b.py"], failed=["b.py"])
    (waiting,) = (project.root / ".git/smart-tests/outbox").glob("*/*.events")
    waiting.rename(f"{waiting}.refused")
    server.start()
    for question in (("--build", "b"), ("--session", session)):
        assert "outbox" in gate(project, *question, code=1)["problems"][0]
    other = project.start()
    project.record(other, ["a.py"])
    gate(project, "--session", other)
