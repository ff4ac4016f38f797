"""What `smart-tests run` promises, whatever the runner."""

import json
import signal
import subprocess
import time

import pytest
from harness import BINARY
from runner_kit import NODE_MODULES, needs_all_runners

PASS = "def test_it(): pass\n"
FLAKY = "import os\ndef test_it():\n    seen = os.path.exists('seen')\n    open('seen', 'w')\n    assert seen\n"
TEMPLATE = """[run.file]
list = ["find", "tests", "-name", "test_*.py"]
arguments = ["--junitxml={report}", "{tests}"]
"""


@pytest.fixture
def shop(project):
    project.commit({f"tests/test_{name}.py": PASS for name in ("cart", "tax", "user")})
    return project


def run(project, *options, profile="pytest", command=("pytest",), **keywords):
    return project.run("run", profile, *options, "--", *command, **keywords)


def last_results(project):
    return [(name.split("#")[0].rsplit("_", 1)[1], verdict) for name, _, verdict in project.exported()[-1]["tests"]]


def test_a_failure_is_recorded_and_is_the_exit_code(shop):
    shop.commit({"tests/test_tax.py": "def test_it(): assert 1 == 2\n"})
    done = run(shop, command=("pytest", "--junitxml=own.xml"), code=1)
    assert last_results(shop) == [("cart.py", "P"), ("tax.py", "F"), ("user.py", "P")]
    assert "1 failed, 2 passed" in done.stdout and (shop.root / "own.xml").exists()


def test_uncommitted_edits_decide_the_selection(shop):
    shop.commit(
        {"rates.py": "RATE = 1\n", "tests/test_user.py": "from rates import RATE\ndef test_it(): assert RATE\n"}
    )
    command = ("python3", "-m", "pytest")
    shop.git("checkout", "--quiet", "-b", "topic")
    run(shop, command=command)
    shop.git("branch", "--quiet", "-D", "main")
    shop.write({"rates.py": "RATE = 0\n"})
    assert "1 uncommitted edit" in run(shop, "--similarity", "0.2", command=command, code=1).stderr
    assert last_results(shop) == [("user.py", "F")]


def test_a_retry_runs_only_what_failed_and_makes_it_a_flake(shop):
    shop.commit({"tests/test_tax.py": FLAKY})
    done = run(shop, "--retries", "2")
    assert "Retry 1 of 2: 1 failed test\n" in done.stderr and "passed only on a retry" in done.stderr
    assert sorted(len(report["cases"]) for report in shop.exported()[-1]["smart_tests"]["reports"]) == [1, 3]
    assert last_results(shop) == [("cart.py", "P"), ("tax.py", "F"), ("tax.py", "P"), ("user.py", "P")]


def test_a_retry_also_runs_what_an_early_stop_left_out(shop):
    shop.commit({"tests/test_cart.py": FLAKY, "tests/test_user.py": "def test_it(): assert False\n"})
    assert "2 that a failure may" in run(shop, "--retries", "1", command=("pytest", "-x"), code=1).stderr


@pytest.mark.parametrize("profile", ["pytest", "file"])
def test_a_retry_never_hides_a_collection_error(shop, profile):
    once = "import os\nif os.path.exists('seen'): pass\nelse: import missing\n" + PASS
    shop.commit({"tests/test_cart.py": once, "tests/test_tax.py": FLAKY, "smart-tests.toml": TEMPLATE})
    done = run(shop, "--retries", "3", profile=profile, command=("pytest", "--continue-on-collection-errors"), code=1)
    assert "Not retrying" in done.stderr and ("cart.py", "F") in last_results(shop)


def test_a_success_that_leaves_out_a_known_test_fails(shop):
    shop.commit({"smart-tests.toml": TEMPLATE, "tests/test_empty.py": ""})
    run(shop, profile="file")
    run(shop, profile="file")
    done = run(shop, profile="file", command=("pytest", "-k", "not tax"), code=1)
    assert "Verdict: incomplete" in done.stderr and "tests/test_tax.py" in done.stderr
    assert "reports no test" in run(shop, "--test-suite", "new", profile="file", command=("true",), code=1).stderr


def test_sigterm_keeps_the_results_so_far(shop):
    shop.commit({"tests/test_user.py": "import time\ndef test_it():\n    open('started', 'w')\n    time.sleep(600)\n"})
    command = [BINARY, "run", "pytest", "--retries", "1", "--", "pytest"]
    with subprocess.Popen(command, cwd=shop.root, env=shop.env, start_new_session=True) as process:
        while process.poll() is None and not (shop.root / "started").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == pytest.ExitCode.INTERRUPTED
    assert last_results(shop) == [("cart.py", "P"), ("tax.py", "P")]


def test_xdist_and_the_runners_own_reruns(shop):
    shop.commit({"tests/test_tax.py": FLAKY})
    run(shop, command=("pytest", "-p", "xdist", "-n", "2", "-p", "pytest_rerunfailures", "--reruns", "1"))
    assert last_results(shop) == [("cart.py", "P"), ("tax.py", "F"), ("tax.py", "P"), ("user.py", "P")]


def test_fifty_thousand_tests_take_several_calls(project):
    runner = """import sys
cases = "".join(f'<testcase file="{name}" name="t" time="1"/>' for name in sys.argv[2:])
open(sys.argv[1], "w").write(f"<testsuite>{cases}</testsuite>")"""
    settings = """[run.file]\nlist = ["seq", "-f", "tests/a/long/folder/name/test_%g.py", "50000"]
command = ["python3", "-S", "runner.py", "{report}", "{tests}"]"""
    project.commit({"runner.py": runner, "smart-tests.toml": settings})
    assert "Recorded 50000 cases from 32 reports" in project.run("run", "file").stderr


def test_the_tests_run_when_the_store_is_damaged(shop):
    shop.write({".git/smart-tests/store.sqlite3": "not a database" * 100})
    done = run(shop)
    assert "3 passed" in done.stdout and "nothing is recorded" in done.stderr


def test_mistakes_are_named(shop):
    assert "after --" in shop.refusal("run", "pytest")
    assert "[run.prove]" in shop.refusal("run", "prove", "--", "prove")
    assert "cannot run no-such-runner" in run(shop, command=("no-such-runner",), code=127).stderr
    assert "0 tests selected" in run(shop, "--bin", "9/9").stderr


ONCE = "import os, pytest\ndef test_it():\n    if os.path.exists('seen'): pytest.skip()\n"
ONCE += "    open('seen', 'w')\n    assert 0\n"
LEAK = "import pytest\n@pytest.fixture(autouse=True, scope='session')\ndef leak(request):\n"
LEAK += "    yield\n    assert request.session.testscollected == 1\n"


@pytest.mark.parametrize(
    "files, words", [({"tests/test_tax.py": ONCE}, "Verdict: failed"), ({"conftest.py": LEAK}, "Not retrying")]
)
def test_only_a_pass_of_the_case_itself_clears_a_failure(shop, files, words):
    shop.commit(files)
    assert words in run(shop, "--retries", "1", code=1).stderr


def test_a_retry_runs_what_a_flaky_fixture_kept_from_running(project):
    tests = """add_test(setup sh -c "test -e seen || { touch seen; false; }")\nadd_test(broken false)
set_tests_properties(setup PROPERTIES FIXTURES_SETUP db)
set_tests_properties(broken PROPERTIES FIXTURES_REQUIRED db)"""
    assert "reports no test" in run(project, profile="ctest", command=["ctest"], code=1).stderr
    project.commit({"CTestTestfile.cmake": tests})
    run(project, "--retries", "1", profile="ctest", command=["ctest"], code=8)
    assert "use --bin" in project.refusal("run", "ctest", "--", "ctest", "-I", "1,2")


def test_a_failure_of_uncommitted_edits_is_not_the_commits(shop):
    run(shop)
    shop.write({"tests/test_cart.py": "def test_it(): assert 0\n"})
    run(shop, code=1)
    shop.git("checkout", "tests")
    run(shop, command=("env", "PYTHONPATH=src", "pytest"))
    shop.commit({"tax.py": ""})
    subset = shop.subset(shop.start(suite="pytest"), "tests", profile="pytest")
    assert not any("starts from" in test["reason"] for test in shop.ranking(subset).values())


def test_rspec_keeps_the_projects_own_reports(project):
    project.commit({".rspec": "--format json --out own.json", "spec/a_spec.rb": "RSpec.describe('a') { it('b') {} }"})
    assert "Recorded 1 case" in run(project, profile="rspec", command=["rspec"]).stderr
    assert "examples" in (project.root / "own.json").read_text()


@needs_all_runners
def test_playwright_keeps_the_projects_own_reports(project):
    spec = "require('@playwright/test').test('a', () => {})"
    config = "module.exports = {reporter: [['junit', {outputFile: 'own.xml'}]]}"
    project.commit({"a.spec.js": spec, "b.spec.js": spec, "playwright.config.js": config})
    (project.root / "node_modules").symlink_to(NODE_MODULES)
    done = run(project, "--test", "a.spec.js", profile="playwright", command=[NODE_MODULES / ".bin/playwright", "test"])
    assert "Recorded 1 case" in done.stderr and (project.root / "own.xml").read_text().count("<testcase") == 1


def maven_that_reports(project, **bodies):
    """Debian has no Failsafe, so a script writes each plugin's report."""
    script = ""
    for plugin, body in bodies.items():
        name, folder = "a.ATest" if plugin == "surefire" else "a.AIT", f"target/{plugin}-reports"
        case = f"<testcase classname='{name}' name='t' time='1'>{body}</testcase>"
        script += f'mkdir -p {folder}; echo "<testsuite>{case}</testsuite>" > {folder}/TEST-{name}.xml\n'
    project.commit({"src/test/java/a/ATest.java": "package a; class ATest {}", "mvn": script + "exit 1"})
    return ["sh", "mvn"]


def test_the_gate_knows_of_a_failed_integration_test(project):
    maven = maven_that_reports(project, surefire="", failsafe="<failure/>")
    run(project, "--build", "b", profile="maven", command=[*maven, "verify"], code=1)
    assert "a.AIT" in project.run("gate", "--build", "b", "--json", code=1).stdout


def test_the_call_for_a_quarantine_publishes_nothing_and_a_real_failure_in_it_ends_the_build(project):
    script = """echo "$@" >> calls; mkdir -p target/surefire-reports; case "$*" in *failure.ignore*)
echo "<testsuite><testcase classname='a.ATest' name='$FAILS'><failure/></testcase></testsuite>" \\
  > target/surefire-reports/TEST-a.ATest.xml; esac"""
    project.commit({"src/test/java/a/ATest.java": "package a; class ATest {}", "mvn": script})
    project.run("quarantine", "add", "class=a.ATest#testcase=flaky", "--reason", "known")
    for fails, code, goals in (("flaky", 0, ["package", "deploy"]), ("real", 1, ["package"])):
        project.write({"calls": ""})
        run(project, profile="maven", command=["sh", "mvn", "deploy", "sonar:sonar"], env={"FAILS": fails}, code=code)
        calls = (project.root / "calls").read_text().splitlines()
        assert [call.split()[0] for call in calls] == goals and "sonar" not in calls[0]


def test_a_class_that_the_builds_own_filter_leaves_out_is_skipped(project):
    script = """mkdir -p target/surefire-reports; for name in $CLASSES; do
echo "<testsuite><testcase classname='a.$name' name='t'/></testsuite>" > target/surefire-reports/TEST-$name.xml; done"""
    project.commit({f"src/test/java/a/{name}.java": f"package a; class {name} {{}}" for name in ("ATest", "BTest")})
    project.commit({"mvn": script})
    steps = (("ATest BTest", [], "passed"), ("ATest", [], "incomplete"), ("ATest", ["-Dgroups=fast"], "passed"))
    for build, (classes, options, verdict) in enumerate(steps):
        command, code = ["sh", "mvn", "test", *options], int(verdict != "passed")
        run(project, "--build", build, profile="maven", command=command, env={"CLASSES": classes}, code=code)
        assert project.verdict("--build", build)["verdict"] == verdict


def test_a_quarantined_failure_does_not_hide_a_second_cause(shop):
    threshold = "def pytest_sessionfinish(session): session.exitstatus = 1"
    shop.commit({"tests/test_tax.py": "def test_it(): assert 0", "conftest.py": threshold})
    shop.run("quarantine", "add", "tests/test_tax.py", "--reason", "known")
    assert "another cause" in run(shop, "--build", "b", code=1).stderr
    assert shop.verdict("--build", "b")["verdict"] == "failed"
    shop.commit({"smart-tests.toml": TEMPLATE})
    assert "no failed test explains" in run(shop, profile="file", code=1).stderr


@needs_all_runners
def test_a_quarantined_failure_does_not_hide_jests_threshold_or_a_later_script(project):
    package = {
        "scripts": {"test": "jest", "posttest": "true"},
        "jest": {"coverageThreshold": {"global": {"lines": 99}}},
    }
    project.commit({"package.json": json.dumps(package), "a.test.js": "test('a', () => { throw 1; })"})
    (project.root / "node_modules").symlink_to(NODE_MODULES)
    project.run("quarantine", "add", "a.test.js", "--reason", "known")
    jest = NODE_MODULES / ".bin/jest"
    run(project, profile="jest", command=[jest])
    assert "coverage threshold" in run(project, profile="jest", command=[jest, "--coverage"], code=1).stderr
    assert "posttest" in run(project, profile="jest", command=["npm", "test"], code=1).stderr


def test_with_no_goal_everything_runs_however_much_is_known(suite):
    suite.train(breaks=12)
    suite.commit({suite.tests[0]: PASS + "# edited", "smart-tests.toml": 'learning_runs = "0%"\n' + TEMPLATE})
    assert "20 passed" in run(suite, "--test-suite", "unit", profile="file").stdout
    assert "20 passed" not in run(suite, "--test-suite", "unit", "--confidence", "90%", profile="file").stdout


def test_one_job_may_skip_all_its_tests_but_a_build_may_not(project):
    project.commit({"test_a.py": "import pytest\ndef test_it(): pytest.skip()"})
    assert "was skipped" in run(project, "--build", "b").stderr
    assert project.verdict("--build", "b")["verdict"] == "incomplete"


@needs_all_runners
def test_go_keeps_the_commands_flags_and_subtests(project):
    source = 'package a\nimport ("flag"; "testing")\nvar on = flag.Bool("on", false, "")\n'
    source += 'func Test%s(t *testing.T) { t.Run("in", func(t *testing.T) { if *on { t.Fail() } });'
    source += ' t.Run("out", func(*testing.T) {}) }\n'
    project.commit({"go.mod": "module m\n", "a/a_test.go": source % "A", "b/b_test.go": source % "B"})
    done = run(
        project, "--test", "class=m/a", profile="go-test", command="go test -run Test/in ./... -on".split(), code=1
    )
    assert "1 of 2 tests" in done.stderr and "0 passed, 2 failed" in done.stderr


@needs_all_runners
def test_a_flake_does_not_hide_vitests_unhandled_errors(project):
    flaky = "import fs from 'fs'; test('a', () => {"
    flaky += " if (!fs.existsSync('seen')) { fs.writeFileSync('seen', ''); throw 1; } })"
    project.commit({"a.test.js": flaky, "b.test.js": "test('b', () => { Promise.reject(new Error('lost')); })"})
    command = [NODE_MODULES / ".bin/vitest", "run", "--globals"]
    assert "Not retrying" in run(project, "--retries", "1", profile="vitest", command=command, code=1).stderr
