"""The drivers of pytest, RSpec, Go, CTest, GoogleTest, Maven and Gradle beside the runners' options and wrappers."""

from dataclasses import replace

import pytest
from runner_kit import needs_all_runners, play_run
from runner_samples import SLOW
from test_own_commands import NAMES, PYTEST, RSPEC, results, set_up

SPECS = {f"spec/{name}": text for name, text in RSPEC.items()}
CTEST = {"CTestTestfile.cmake": "".join(f'add_test({n} sh -c "printf {n} >> ran")\n' for n in NAMES)}
GOOGLETEST = "#include <gtest/gtest.h>\n#include <fstream>\n" + "".join(
    f'TEST(A, {n}) {{ std::ofstream("ran", std::ios::app) << "{n}"; }}\n' for n in NAMES
)
BUILD_GOOGLETEST = "g++ a.cc -lgtest -lgtest_main -o tests"


def go_file(package, tests):
    """Each test notes a letter in the project's file `ran`."""
    note = 'func note(s string) { exec.Command("sh", "-c", "printf "+s+" >> $RAN").Run() }'
    return f'package {package}\nimport ("os/exec"; "testing")\n{note}\n' + "".join(
        f"func {name}(t *testing.T) {{ {body} }}\n" for name, body in tests.items()
    )


def set_up_go(project, files):
    set_up(project, "go-test", files)
    project.env["RAN"] = str(project.root / "ran")


def ran(project):
    """The letters of the tests that have run since the last time that this was asked."""
    file = project.root / "ran"
    letters = "".join(sorted(file.read_text())) if file.exists() else ""
    file.unlink(missing_ok=True)
    return letters


def run_bins(project, profile, command):
    """In a suite of its own, since the plan that is frozen for another command has other tests."""
    build = f"b{len(project.exported())}"
    for part in ("1/2", "2/2"):
        project.shell(f"smart-tests run {profile} --build {build} --test-suite {build} --bin {part} -- {command}")
    assert project.verdict("--build", build)["verdict"] == "passed", command
    return ran(project)


def run_as_it_is(project, profile, command):
    done = project.shell(f"smart-tests run {profile} --bin 1/2 -- {command}")
    assert "with the command as it is" in done.stderr, command
    return ran(project)


def last_failures(project):
    reports = project.exported()[-1]["smart_tests"]["reports"]
    return {case[0].rsplit("=", 1)[-1]: str(case) for report in reports for case in report["cases"] if case[2] == "F"}


@pytest.mark.parametrize("profile, files", [("pytest", PYTEST), ("rspec", SPECS), ("ctest", CTEST)])
def test_a_wrapper_is_driven_only_if_it_passes_arguments_on(project, profile, files):
    scripts = {"closed.sh": f"#!/bin/sh\n{profile}\n", "open.sh": f'#!/bin/sh\necho start\n{profile} "$@"\necho end\n'}
    set_up(project, profile, files | scripts | {"Makefile": f"test:\n\t{profile}\n"}, "chmod +x *.sh")
    project.env["PATH"] += f":{project.root}"
    for command in ("make test", f"sh -c {profile}", f"bash -ec '{profile} \"$@\"'", "closed.sh", "sh closed.sh"):
        assert run_as_it_is(project, profile, command) == NAMES
    for command in ("./open.sh", f"sh -c '{profile} \"$@\"' sh"):
        assert run_bins(project, profile, command) == NAMES


@pytest.mark.parametrize("profile", ["go-test", "googletest", "maven", "gradle"])
def test_a_task_runner_gets_no_arguments_of_ours(project, profile):
    project.commit({"Makefile": "test:\n\tprintf a >> ran\n", "src/test/java/ATest.java": "class ATest {}"})
    for command in ("make test", "sh -c 'make test'"):
        assert run_as_it_is(project, profile, command) == "a"


@pytest.mark.parametrize(
    "profile, command",
    [
        ("maven", "./mvnw verify -DskipTests"),
        ("maven", "./mvnw -D maven.test.skip=true package"),
        ("gradle", "./gradlew build -x test"),
        ("gradle", "./gradlew test --dry-run"),
        ("gradle", "old/gradlew test"),
        ("ctest", "old/ctest -j2"),
    ],
)
def test_an_old_runner_or_a_build_without_tests_gets_the_command_as_it_is(project, profile, command):
    script = '#!/bin/sh\n[ "$1" = --version ] && echo ctest version 3.16.3 || echo "$*" >> arguments\n'
    files = {name: script for name in ("mvnw", "gradlew", "old/gradlew", "old/ctest")}
    files["old/gradle/wrapper/gradle-wrapper.properties"] = "distributionUrl=gradle-5.6.4-bin.zip\n"
    project.commit(files | {"src/test/java/ATest.java": "class ATest {}"})
    project.shell("chmod +x mvnw gradlew old/gradlew old/ctest")
    run_as_it_is(project, profile, command)
    assert (project.root / "arguments").read_text() == command.split(" ", 1)[1] + "\n"


def test_pytests_options(project):
    set_up(project, "pytest", PYTEST | {"other.ini": "[pytest]\n"})
    for options in ("-p no:cacheprovider -x", "--import-mode=importlib -c other.ini --rootdir=/", "-p xdist -n 2"):
        assert run_bins(project, "pytest", f"pytest {options}") == NAMES
    assert run_bins(project, "pytest", "python3 -m pytest --doctest-modules --pyargs test_a test_b") == "ab"
    assert run_as_it_is(project, "pytest", "/usr/bin/python3 -I -m pytest") == NAMES
    assert run_as_it_is(project, "pytest", "pytest --co") == ""


@pytest.mark.parametrize(
    "options, files",
    [
        ("--cov-fail-under=100", {}),
        ("", {".coveragerc": "[report]\nfail_under = 100\n"}),
        ("-p xdist -n 2", {"pyproject.toml": "[tool.coverage.report]\nfail_under = 100\n"}),
    ],
)
def test_pytest_covs_threshold_is_lifted_for_a_part_and_holds_for_all(project, options, files):
    set_up(project, "pytest", PYTEST | files | {"unused.py": "x = 1\n"})
    done = project.shell(f"smart-tests run pytest --bin 1/2 -- pytest -p pytest_cov --cov=. {options}")
    assert "the coverage threshold is lifted" in done.stderr
    done = project.shell(f"smart-tests run pytest -- pytest -p pytest_cov --cov=. {options}", code=1)
    assert "lifted" not in done.stderr


def test_rspecs_options(project):
    helper = "RSpec.configure { |c| c.default_formatter = 'doc'; c.example_status_persistence_file_path = 'status' }"
    set_up(project, "rspec", SPECS | {".rspec": "-r helper", "spec/helper.rb": helper})
    for options in ("--order rand --fail-fast -w -- spec", "--tag ~slow --out own.txt --profile"):
        assert run_bins(project, "rspec", f"rspec {options}") == NAMES
    assert "0 failures" in (project.root / "own.txt").read_text()
    assert run_bins(project, "rspec", "rspec spec/a/a_spec.rb:1 'spec/b/b_spec.rb[1:1]'") == "ab"
    assert run_bins(project, "rspec", "env SPEC_OPTS=-fp rspec") == NAMES
    assert "example at ./spec/a/a_spec.rb" in project.shell("smart-tests run rspec -- rspec").stdout
    project.shell("smart-tests run rspec --bin 99/99 -- rspec -f j -o dry.json")
    assert not (project.root / "dry.json").exists()
    ran(project)
    assert run_as_it_is(project, "rspec", "rspec --dry-run") == ""


@pytest.mark.parametrize(
    "trouble, blamed",
    [
        ("it('dies') { exit!(0) }", "b dies"),
        ("it('dies') { exit }", "b dies"),
        ("it('dies') { Process.kill(9, Process.pid) }", "b dies"),
        ("before(:context) { exit!(3) }; it('waits') {}", "spec/b_spec.rb"),
    ],
)
def test_rspec_keeps_what_ran_before_a_crash(project, trouble, blamed):
    bodies = {"a": "it('passes') { Process.wait(fork { exit }) }", "b": trouble, "c": "it('waits') {}"}
    set_up(project, "rspec", {f"spec/{n}_spec.rb": f"RSpec.describe('{n}') {{ {it} }}" for n, it in bodies.items()})
    assert project.shell("smart-tests run rspec -- rspec", code=None).returncode != 0
    assert results(project) == {"spec/a_spec.rb": "P", "spec/b_spec.rb": "F"}
    assert list(last_failures(project)) == [blamed]


def test_ctest_keeps_what_ran_before_a_kill_and_says_why_a_test_failed(project):
    tests = """add_test("a b" true)
        add_test(loud sh -c "echo no rows; false")
        add_test(slow sleep 60)
        add_test(killer sh -c [=[test -z "$DIE" || kill -9 $PPID]=])
        add_test(last true)
        set_tests_properties(slow PROPERTIES TIMEOUT 0.2)"""
    set_up(project, "ctest", {"CTestTestfile.cmake": tests})
    project.shell("DIE=1 smart-tests run ctest -- ctest", code=137)
    assert results(project) == {"a b": "P", "loud": "F", "slow": "F", "killer": "F"}
    project.shell("smart-tests run ctest --build b -- ctest", code=8)
    failures = last_failures(project)
    assert "no rows" in failures["loud"] and "Timeout" in failures["slow"]


def test_ctests_options(project):
    presets = """{"version": 6, "configurePresets": [{"name": "c", "binaryDir": "."}], "testPresets": [{"name": "t",
        "configurePreset": "c", "filter": {"include": {"name": "a|b"}}, "output": {"outputJUnitFile": "own.xml"}}]}"""
    set_up(project, "ctest", CTEST | {"CMakePresets.json": presets})
    assert run_bins(project, "ctest", "ctest -R 'a|b|c' -E b --no-tests=error -T Test") == "ac"
    assert run_bins(project, "ctest", "ctest --repeat until-fail:2 -Q") == "aabbccdd"
    assert run_bins(project, "ctest", "ctest --preset t") == "ab" and (project.root / "own.xml").exists()
    assert "-U chooses the tests itself" in project.shell("smart-tests run ctest -- ctest -U 1 -R a").stderr
    ran(project)
    assert run_as_it_is(project, "ctest", "ctest -N") == ""


def test_googletests_options(project):
    once = "TEST(B, once) { static int round = 0; EXPECT_TRUE(round++ > 0); }\nTEST(A, DISABLED_x) {}\n"
    flags = "--gtest_filter=A.*\n--gtest_output=xml:own.xml\n--gtest_also_run_disabled_tests=0\n"
    set_up(project, "googletest", {"a.cc": GOOGLETEST + once, "flags": flags}, BUILD_GOOGLETEST)
    assert run_bins(project, "googletest", "./tests --gtest_flagfile=flags") == NAMES
    assert (project.root / "own.xml").exists()
    assert run_bins(project, "googletest", "./tests --gtest_filter=A.*-A.b --gtest_output=xml:out/") == "acd"
    assert run_bins(project, "googletest", "./tests --gtest_filter=A.* --gtest_repeat=2 --gtest_shuffle") == "aabbccdd"
    project.shell("smart-tests run googletest -- ./tests --gtest_repeat=2", code=1)
    assert list(last_failures(project)) == ["once"]


@needs_all_runners
def test_gos_options(project):
    subtests = 't.Run("x", func(*testing.T) { note("x") }); t.Run("y", func(*testing.T) { note("y") })'
    tests = {"TestA": 'note("a")', "TestB": 'note("b")', "TestSub": subtests}
    set_up_go(project, {"go.mod": "module shop\n", "a_test.go": go_file("shop", tests)})
    for options in ("-count=1 -tags x ./... -args -test.short", "--json", "-count 1 -test.v a_test.go"):
        assert run_bins(project, "go-test", f"go test {options}") == "abxy"
    assert run_bins(project, "go-test", "go test -test.run 'Test(A|Sub)/x'") == "ax"
    assert run_bins(project, "go-test", "env GOFLAGS=-json go test") == "abxy"
    project.shell("smart-tests run go-test --bin 1/2 -- go test -run 'TestSub|TestA/x'")
    assert ran(project) == "axy"
    assert run_as_it_is(project, "go-test", "go test -list .") == ""
    assert run_as_it_is(project, "go-test", "go test -run '^$' -bench .") == ""


@needs_all_runners
def test_go_in_another_folder_and_with_a_skipped_subtest(project):
    tests = {"TestA": 'note("a"); t.Run("x", func(t *testing.T) { t.Skip() })', "TestB": 'note("b")'}
    set_up_go(project, {"shop/go.mod": "module shop\n", "shop/a_test.go": go_file("shop", tests)})
    project.shell("cd shop; smart-tests run go-test -- go test ./...")
    assert results(project) == {"TestA": "P", "TestB": "P"} and ran(project) == "ab"
    if project.shell("go test -C shop -list .", code=None).returncode != 0:
        pytest.skip("-C needs Go 1.20")
    assert run_bins(project, "go-test", "go test -C shop -count=1 ./...") == "ab"


@needs_all_runners
def test_gos_cover_profile_holds_every_call(project):
    flaky = 'F(); if exec.Command("mkdir", "seen").Run() == nil { t.Fail() }'
    files = {"go.mod": "module shop\n"}
    for name, body in {"a": "F()", "b": flaky}.items():
        files[f"{name}/f.go"] = f"package {name}\nfunc F() int {{ return 1 }}\n"
        files[f"{name}/f_test.go"] = go_file(name, {"TestF": body})
    set_up_go(project, files)
    project.shell("smart-tests run go-test --retries 1 -- go test -coverprofile cover.out ./...")
    covered = project.shell("go tool cover -func cover.out").stdout
    assert "shop/a/f.go" in covered and "shop/b/f.go" in covered


def test_rspec_does_not_pass_when_a_hook_exits_before_the_last_example(project):
    spec = "RSpec.describe('a') { it('passes') {}; describe('b') { before(:context) { exit }; it('waits') {} } }"
    set_up(project, "rspec", {"spec/a_spec.rb": spec})
    assert "Verdict: incomplete" in project.shell("smart-tests run rspec -- rspec", code=1).stderr


@needs_all_runners
@pytest.mark.parametrize(
    "profile, options", [("maven", "-T 2 -DskipTests=false"), ("gradle", "--configuration-cache --continue -x javadoc")]
)
def test_the_options_of_maven_and_gradle(project, profile, options):
    sample = next(sample for sample in SLOW if sample.profile == profile)
    sample.set_up(project)
    play_run(project, replace(sample, command=f"{sample.command} {options}"), bins=2)


def test_ctest_takes_more_names_than_fit_in_one_regex(project):
    names = [f"{number}{'x' * 2000}" for number in range(100)]
    tests = "".join(f'add_test({name} sh -c "printf a >> ran")\n' for name in names)
    set_up(project, "ctest", {"CTestTestfile.cmake": tests})
    assert run_bins(project, "ctest", "ctest") == "a" * len(names)


def test_a_stop_keeps_what_ctest_has_run_and_blames_no_test(project):
    tests = 'add_test(first true)\nadd_test(slow sh -c "touch started; exec sleep 60")\n'
    set_up(project, "ctest", {"CTestTestfile.cmake": tests})
    stop = "until [ -e started ]; do sleep 0.1; done; kill $!; wait $!"
    project.shell(f"smart-tests run ctest --build b -- ctest & {stop}", code=143)
    assert results(project)["first"] == "P" and not last_failures(project)
