"""--fail-fast with RSpec, Go, GoogleTest, CTest, templates and the JVM."""

import shutil

import pytest
from native_kit import JVM_COMMANDS, set_up_jvm, taken
from runner_kit import needs_all_runners
from runner_samples import java
from test_own_commands import set_up
from test_rspec_runs import rspec, spec
from test_runner_options import BUILD_GOOGLETEST, go_file

LETTERS = "abcdefgh"
SCRIPT = """cd "$(dirname "$0")"; printf $1 >> ran; sleep ${NAP:-0}
case $FLAKE in *$1*) mkdir seen$1 2> /dev/null && exit 1;; esac
case $FAIL in *$1*) exit 1;; esac
"""
RUN_SCRIPT = 'if exec.Command("sh", "../test.sh", "%s").Run() != nil { t.Fail() }'
STOPPERS = {
    "rspec": (
        "rspec",
        {
            f"spec/{n}_spec.rb": f"RSpec.describe('{n}') {{ it {{ system 'sh test.sh {n}' or raise }} }}"
            for n in LETTERS
        },
        "spec/%s_spec.rb",
    ),
    "go-test": (
        "go test -count=1 -p 1 ./...",
        {f"{n}/a_test.go": go_file(n, {"TestIt": RUN_SCRIPT % n}) for n in LETTERS} | {"go.mod": "module shop\n"},
        "shop/%s.TestIt",
    ),
    "googletest": (
        "./tests",
        {
            "a.cc": "#include <gtest/gtest.h>\n"
            + "".join(f'TEST({n}, it) {{ EXPECT_EQ(system("sh test.sh {n}"), 0); }}\n' for n in LETTERS)
        },
        "%s.it",
    ),
    "ctest": (
        "ctest",
        {"CTestTestfile.cmake": "".join(f"add_test({n} sh test.sh {n})\n" for n in LETTERS)},
        "testcase=%s",
    ),
}


@pytest.fixture(params=[pytest.param(each, marks=[needs_all_runners] * (each == "go-test")) for each in STOPPERS])
def stopper(request, project):
    """Gives a function that runs a suite in which `g` has just failed, and returns the letters of what has run."""
    profile = request.param
    command, files, name = STOPPERS[profile]
    set_up(project, profile, files | {"test.sh": SCRIPT}, BUILD_GOOGLETEST if profile == "googletest" else "")

    def run(options="", more="", passes=True, **env):
        project.commit()
        done = project.shell(f"smart-tests run {profile} {options} -- {command} {more}", env=env, code=None)
        assert (done.returncode == 0) == passes == ("Verdict: passed" in done.stderr), done.stdout + done.stderr
        return taken(project)

    run.profile, run.name = profile, name
    assert run(NAP="1") == run(NAP="1", FAIL="g", passes=False) == LETTERS
    return run


def test_fail_fast_takes_the_likeliest_first_and_stops_unless_the_failure_is_excused(project, stopper):
    assert stopper("--fail-fast", FAIL="g", passes=False) == "g"
    assert sorted(stopper("--fail-fast --retries 1", FLAKE="gc")) == sorted(LETTERS + "gc")
    project.run("quarantine", "add", stopper.name % "g", "--reason", "flaky")
    assert sorted(stopper("--fail-fast", FAIL="g")) == list(LETTERS)
    assert "b" in stopper("--fail-fast", FAIL="gb", passes=False)
    own_report = {"googletest": "--gtest_output=xml:own.xml", "ctest": "--output-junit own.xml"}.get(stopper.profile)
    if own_report:
        project.run("quarantine", "remove", stopper.name % "g")
        assert stopper("--fail-fast", own_report) == LETTERS
        assert (project.root / "own.xml").read_text().count("<testcase") == len(LETTERS)
        assert stopper("--fail-fast", own_report, FAIL="c", passes=False) == "abc"


def test_ctest_does_not_stop_at_a_quarantined_test_that_needs_a_fixture(project):
    tests = """add_test(setup true)
        add_test(flaky false)
        add_test(last touch ran)
        set_tests_properties(setup PROPERTIES FIXTURES_SETUP db)
        set_tests_properties(flaky PROPERTIES FIXTURES_REQUIRED db)"""
    set_up(project, "ctest", {"CTestTestfile.cmake": tests})
    project.run("quarantine", "add", "testcase=flaky", "--reason", "flaky")
    project.shell("smart-tests run ctest --fail-fast -- ctest")
    assert (project.root / "ran").exists()


def test_ctest_cleans_up_after_a_failure(project):
    tests = """add_test(setup mkdir db)
        add_test(use false)
        add_test(clean rmdir db)
        set_tests_properties(setup PROPERTIES FIXTURES_SETUP db)
        set_tests_properties(use PROPERTIES FIXTURES_REQUIRED db)
        set_tests_properties(clean PROPERTIES FIXTURES_CLEANUP db)"""
    set_up(project, "ctest", {"CTestTestfile.cmake": tests})
    assert "1 case failed" in project.shell("smart-tests run ctest --fail-fast -- ctest", code=8).stderr
    assert not (project.root / "db").exists()


def test_a_template_gets_the_likeliest_first(project):
    template = '[run.rspec]\npaths = ["spec"]\narguments = ["-f", "j", "-o", "{report}", "{tests}"]\n'
    set_up(project, "rspec", spec("a") | spec("b", "raise if ENV['FAIL']") | {"smart-tests.toml": template})
    rspec(project)
    project.commit()
    assert rspec(project, env={"FAIL": "1"}, code=1).ran == "ab"
    project.commit()
    assert rspec(project, "--fail-fast").ran == "ba"


@needs_all_runners
@pytest.mark.parametrize("profile", ["maven", "gradle"])
def test_fail_fast_on_the_jvm(project, profile):
    body = (
        '@Test void it() throws Exception { assert new ProcessBuilder("sh", "test.sh", "%s").start().waitFor() == 0; }'
    )
    files = {"test.sh": SCRIPT}
    for letter in LETTERS:
        files |= java("a", f"{letter.upper()}Test", body % letter)
    set_up_jvm(project, profile, files)
    run = f"smart-tests run {profile} --fail-fast %s -- {JVM_COMMANDS[profile]}"
    project.shell(run % "--retries 1", env={"FLAKE": "c"})
    assert sorted(taken(project)) == sorted(LETTERS + "c")
    if profile == "gradle":
        project.shell(run % "", env={"FAIL": LETTERS, "NAP": "1"}, code=1)
        assert len(taken(project)) < len(LETTERS)


def test_maven_runs_in_parts_only_if_nothing_needs_all_tests_in_one_call(project):
    # This script stands in for Maven, whose start takes too long for a second one to pay in a quick test.
    script = """echo "$*" >> calls; mkdir -p target/surefire-reports
        for word; do case $word in -Dsurefire.excludesFile=*) left=$(cat ${word#*=});; esac; done
        for name in A B C D E F; do case $left in *a/${name}Test*) continue;; esac
          echo "<testsuite><testcase classname='a.${name}Test' name='t' time='600'/></testsuite>" \\
            > target/surefire-reports/TEST-$name.xml
        done; sleep 0.1"""
    # Compiling the tracer would make the start slow too.
    files = {"mvn": script, "pom.xml": "<project/>", "smart-tests.toml": "traces = false\n"}
    for letter in "ABCDEF":
        files |= java("a", f"{letter}Test")
    project.commit(files)

    def calls(goals):
        shutil.rmtree(project.root / "target", ignore_errors=True)
        project.shell(f"smart-tests run maven --fail-fast -- sh mvn {goals}")
        return taken(project, "calls").count("-Dsurefire.skipAfterFailureCount=1")

    calls("test")
    assert [calls(goals) for goals in ("test", "clean test", "verify")] == [2, 1, 1]
    project.commit({"pom.xml": "<project><artifactId>jacoco-maven-plugin</artifactId></project>"})
    assert calls("test") == 1
