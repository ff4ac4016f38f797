"""Which passes clear a failure, and which do not."""

import json

import pytest
from harness import junit

# The variables of a job's first attempt, those that its next attempt changes, and those of another leg of its matrix.
SYSTEMS = {
    "GitHub": (
        {"GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": "7", "GITHUB_JOB": "test", "GITHUB_RUN_ATTEMPT": "1"},
        {"GITHUB_RUN_ATTEMPT": "2"},
        {"RUNNER_OS": "macOS"},
    ),
    "GitLab": (
        {"GITLAB_CI": "true", "CI_PIPELINE_ID": "7", "CI_JOB_NAME": "test: [3.11]", "CI_JOB_ID": "100"},
        {"CI_JOB_ID": "105"},
        {"CI_JOB_NAME": "test: [3.12]"},
    ),
    "Jenkins": (
        {"JENKINS_URL": "https://ci.example.com", "JOB_NAME": "shop", "STAGE_NAME": "Linux", "BUILD_NUMBER": "7"},
        {"BUILD_NUMBER": "8"},
        {"STAGE_NAME": "Mac"},
    ),
    "CircleCI": (
        {"CIRCLECI": "true", "CIRCLE_JOB": "test-3.11", "CIRCLE_BUILD_NUM": "7"},
        {"CIRCLE_BUILD_NUM": "9"},
        {"CIRCLE_JOB": "test-3.12"},
    ),
    "Buildkite": (
        {"BUILDKITE": "true", "BUILDKITE_BUILD_ID": "7", "BUILDKITE_LABEL": "3.11", "BUILDKITE_RETRY_COUNT": "0"},
        {"BUILDKITE_RETRY_COUNT": "1"},
        {"BUILDKITE_LABEL": "3.12"},
    ),
    "Azure": (
        {"TF_BUILD": "True", "BUILD_BUILDID": "7", "SYSTEM_JOBNAME": "py311", "SYSTEM_JOBATTEMPT": "1"},
        {"SYSTEM_JOBATTEMPT": "2"},
        {"SYSTEM_JOBNAME": "py312"},
    ),
    "other": (
        {"SMART_TESTS_JOB": "a", "SMART_TESTS_ATTEMPT": "1"},
        {"SMART_TESTS_ATTEMPT": "2"},
        {"SMART_TESTS_JOB": "b"},
    ),
}
GITHUB = SYSTEMS["GitHub"][0]


def job(project, env, failed=(), tests=("a.py", "b.py")):
    project.record(project.start(build="b", env=env), tests, failed, env=env)
    return project.verdict("--build", "b")["verdict"]


@pytest.mark.embedded
@pytest.mark.parametrize("first, again, other_leg", SYSTEMS.values(), ids=SYSTEMS)
def test_only_a_later_attempt_of_the_same_job_clears_its_failure(project, first, again, other_leg):
    assert job(project, first, failed=["a.py"]) == "failed"
    assert job(project, first | other_leg) == "failed"
    assert job(project, first | other_leg | again) == "failed"
    assert job(project, first | again) == "passed"


def test_legs_with_one_name_each_need_a_retry_of_their_own(project):
    for runner in ("one", "two"):
        job(project, GITHUB | {"RUNNER_NAME": runner}, failed=["a.py"])
    assert job(project, GITHUB | {"RUNNER_NAME": "three"}) == "failed"
    doctor = json.loads(project.run("doctor", "--json", code=1).stdout)["problems"]
    assert "--flavor" in next(each["cure"] for each in doctor if each["check"] == "jobs-disagree")
    assert job(project, GITHUB | {"GITHUB_RUN_ATTEMPT": "2"}) == "failed"
    assert job(project, GITHUB | {"GITHUB_RUN_ATTEMPT": "3"}) == "passed"


@pytest.mark.embedded
@pytest.mark.parametrize("leg", [lambda n: ([f"-oleg={n}"], {}), lambda n: ([], {"JAVA_HOME": f"/tools/jdk/{n}.0.1"})])
def test_the_command_and_its_tools_tell_legs_apart(project, leg):
    def run(number, attempt, code, **more):
        words, env = leg(number)
        env |= GITHUB | {"GITHUB_RUN_ATTEMPT": attempt, "RUNNER_TOOL_CACHE": "/tools"} | more
        project.run("run", "pytest", "--", "pytest", f"--junitxml={attempt}.xml", *words, env=env, code=code)
        return project.verdict("--build", "7")["verdict"]

    project.commit({"test_a.py": "import os\ndef test_it(): assert not os.getenv('BAD')"})
    assert [run(17, "1", 1, BAD="1"), run(21, "2", 0), run(17, "2", 0)] == ["failed", "failed", "passed"]


@pytest.mark.embedded
@pytest.mark.parametrize("option", ["-ocache_dir=.cache-{}", "-okey=7-{}", "-orandom-seed={}"])
def test_a_command_that_names_its_attempt_or_a_seed_is_the_same_job(project, option):
    project.commit({"test_a.py": "import os\ndef test_it(): assert os.getenv('GITHUB_RUN_ATTEMPT') == '2'"})
    for attempt, code in (("1", 1), ("2", 0)):
        env = GITHUB | {"GITHUB_RUN_ATTEMPT": attempt}
        project.run("run", "pytest", "--", "pytest", option.format(attempt), env=env, code=code)
    assert project.verdict("--build", "7")["verdict"] == "passed"


@pytest.mark.parametrize("bins", [[()], [("--bin", "1/2"), ("--bin", "2/2")]])
def test_jobs_that_share_a_session_each_answer_for_their_own_tests(suite, bins):
    def work(leg, options, attempt="1", reports=True):
        env = GITHUB | {"GITHUB_JOB": leg, "RUNNER_NAME": f"{leg} {options}", "GITHUB_RUN_ATTEMPT": attempt}
        tests = suite.subset(session, "--target", "100%", *options, env=env)["tests"]
        if reports:
            suite.record(session, tests, env=env)
        return suite.verdict("--build", "b")["verdict"]

    session = suite.start(build="b", env=GITHUB | {"GITHUB_JOB": "setup"})
    assert [work("postgres", options) for options in bins][-1] == "passed"
    assert {work("mysql", options, reports=options != bins[-1]) for options in bins} == {"incomplete"}
    assert work("mysql", bins[-1], attempt="2") == "passed"


def test_a_silent_session_of_a_set_up_job_gives_way_to_that_of_its_next_attempt(project):
    project.start(build="b", env=GITHUB | {"GITHUB_JOB": "setup"})
    for attempt, verdict in (("1", "incomplete"), ("2", "passed")):
        env = GITHUB | {"GITHUB_RUN_ATTEMPT": attempt}
        project.record(project.start(build="b", env=env | {"GITHUB_JOB": "setup"}), ["a.py"], env=env)
        assert project.verdict("--build", "b")["verdict"] == verdict


def test_another_session_or_build_is_no_retry(project):
    assert [job(project, {}, failed=["a.py"]), job(project, {})] == ["failed", "failed"]
    project.record(project.start(build="later"), ["a.py", "b.py"])
    assert project.verdict("--build", "b")["verdict"] == "failed"


def test_in_one_session_only_a_later_run_of_the_same_job_is_a_retry(project):
    def record(*reports, **options):
        project.record_report(session, *reports, **options)
        return project.verdict("--session", session)["verdict"]

    session = project.start()
    project.write({"cart/junit.xml": junit(["a.py"], ["a.py"]), "pay/junit.xml": junit(["a.py"], seconds=2)})
    assert record("cart/junit.xml") == record("pay/junit.xml") == "failed"
    assert record(project.file(junit(["a.py"], ["a.py"], 3)), project.file(junit(["a.py"], seconds=4))) == "failed"
    assert record(project.file(junit(["a.py"], seconds=5)), env=GITHUB) == "failed"
    for failed, verdict in (([], "passed"), (["a.py"], "failed")) * 2:
        assert record(project.file(junit(["a.py"], failed))) == verdict


def test_failed_last_run_retries_its_own_leg_or_else_every_job(suite):
    def retry(env):
        session = suite.start(build="b", env=env)
        suite.record(session, suite.subset(session, "--strategy", "failed-last-run", env=env)["tests"], env=env)
        return suite.verdict("--build", "b")["verdict"]

    job(suite, GITHUB | {"RUNNER_NAME": "one"}, suite.tests[:1], suite.tests)
    job(suite, GITHUB | {"RUNNER_NAME": "two"}, [], suite.tests)
    assert retry(GITHUB | {"RUNNER_NAME": "two"}) == "failed"
    assert retry(GITHUB | {"GITHUB_JOB": "retry"}) == "passed"


@pytest.mark.embedded
@pytest.mark.parametrize(
    "options, settings, bodies, verdict",
    [
        ([], "", ["<failure/>", ""], "failed"),
        (["--namesakes-are-retries"], "", ["<failure/>", ""], "passed"),
        (["--namesakes-are-retries"], "", ["", "<failure/>"], "failed"),
        (["--namesakes-are-retries"], "", ["<failure/>", "<skipped/>"], "failed"),
        ([], "namesakes_are_retries = true", ["<failure/>", "<failure/>", ""], "passed"),
        ([], "[suites.other]\nnamesakes_are_retries = true", ["<failure/>", ""], "failed"),
    ],
)
def test_namesakes_are_retries_only_when_the_user_says_so(project, options, settings, bodies, verdict):
    project.commit({"smart-tests.toml": settings})
    session = project.start()
    cases = "".join(f"<testcase file='a.py' name='t'>{body}</testcase>" for body in bodies)
    project.record_report(session, project.file(f"<testsuite>{cases}</testsuite>"), *options)
    assert project.verdict("--session", session)["verdict"] == verdict


@pytest.mark.embedded
def test_a_failed_hook_is_cleared_by_a_retry_of_all_its_tests(project):
    session = project.start()
    steps = [
        (["one", "two", "&quot;after all&quot; hook for two"], "failed"),
        (["one"], "failed"),
        (["one", "two"], "passed"),
    ]
    for names, verdict in steps:
        cases = "".join(
            f"<testcase file='a.js' name='{name}'>{'<failure/>' * ('hook' in name)}</testcase>" for name in names
        )
        project.record_report(session, project.file(f"<testsuite>{cases}</testsuite>"), profile="mocha")
        assert project.verdict("--session", session)["verdict"] == verdict


@pytest.mark.embedded
@pytest.mark.parametrize(
    "runs, verdict",
    [
        (["A:fail A:pass"], "failed"),
        (["A:fail B:pass", "A:pass"], "passed"),
        (["A:fail B:pass", "A:pass B:pass"], "failed"),
    ],
)
def test_a_go_package_is_retried_when_only_its_failures_run_again(project, runs, verdict):
    events = []
    for run in runs:
        events += [{"Action": each[2:], "Package": "p", "Test": f"Test{each[0]}"} for each in run.split()]
        events.append({"Action": "fail" if "fail" in run else "pass", "Package": "p"})
    session = project.start()
    project.record_report(session, project.file("\n".join(map(json.dumps, events)), ".json"), profile="go-test")
    assert project.verdict("--session", session)["verdict"] == verdict


@pytest.mark.embedded
def test_the_runs_of_repeat_must_all_pass_and_teach_a_flake(project):
    flaky = "import os\ndef test_it():\n    seen = os.path.exists('seen')\n    open('seen', 'w')\n    assert seen\n"
    project.commit({"test_a.py": flaky})
    project.run("run", "pytest", "--build", "b", "--repeat", "2", "--", "pytest", code=1)
    assert project.verdict("--build", "b")["actionableFailures"] == 1
    assert [verdict for _, _, verdict in project.exported()[-1]["tests"]] == ["F", "P"]
