"""What `run` costs with RSpec, Go, GoogleTest, CTest and the JVM's builds, what it learns of that, and --fail-fast."""

import json
import shutil

import pytest
from runner_kit import needs_all_runners
from runner_samples import GRADLE, MVN, POM, java
from test_own_commands import results, set_up
from test_runner_options import BUILD_GOOGLETEST, go_file, set_up_go

NO_LEARNING = {"smart-tests.toml": 'learning_runs = "0%"\n'}
MAVEN_REPOSITORY = "cp -rL /usr/share/maven-repo ~/maven 2> /dev/null || true"
GRADLE_FILES = {
    "build.gradle": GRADLE,
    "settings.gradle": "",
    "gradle.properties": "org.gradle.daemon.idletimeout=20000",
}


def taken(project, name="ran"):
    """What the tests have noted in a file since the last time that this was asked, in their order."""
    file = project.root / name
    text = file.read_text() if file.exists() else ""
    file.unlink(missing_ok=True)
    return text


def reports(project):
    return project.exported()[-1]["smart_tests"]["reports"]


def loads(project):
    """The seconds of each load in the last run, by the name of its file, class or package."""
    found = [load for report in reports(project) for load in report.get("loads", [])]
    return {load["group"].rsplit("=", 1)[-1]: load["time"] / 1e6 for load in found}


def origin(project, key):
    return sum(report["origin"].get(key, 0) for report in reports(project)) / 1e6


def spec(name, body="", tags=""):
    note = f"File.write('%s', '{name}', mode: 'a')"
    text = f"{note % 'loaded'}\nRSpec.describe('{name}'{tags}) {{ it('works') {{ {note % 'ran'}; {body} }} }}\n"
    return {f"spec/{name}_spec.rb": text}


def rspec(project, options="", command="rspec", **more):
    done = project.shell(f"smart-tests run rspec {options} -- {command}", **more)
    done.loaded, done.ran = taken(project, "loaded"), taken(project)
    return done


def test_rspec_starts_once_and_loads_only_the_selected_files(project):
    helper = {".rspec": "-r helper", "spec/helper.rb": "File.write('loaded', '+', mode: 'a')"}
    set_up(project, "rspec", spec("a") | spec("b") | spec("c") | helper | NO_LEARNING)
    # Nothing is known of the files yet, so they are all loaded.
    done = rspec(project, "--test spec/b_spec.rb")
    assert (done.loaded, done.ran) == ("+abc", "b")
    project.commit(spec("d"))
    done = rspec(project, "--test spec/b_spec.rb --test spec/d_spec.rb")
    assert (done.loaded, done.ran) == ("+bd", "bd")
    done = rspec(project)
    assert (done.loaded, done.ran) == ("+abcd", "abcd")


def test_rspec_loads_the_files_that_define_something_for_others(project):
    files = spec("a") | spec("b", "Kit::RATE") | spec("c")
    files["spec/a_spec.rb"] += "module Kit; RATE = 1; end\n"
    set_up(project, "rspec", files | NO_LEARNING)
    rspec(project)
    done = rspec(project, "--test spec/b_spec.rb")
    assert (done.loaded, done.ran) == ("ab", "b")


def test_the_rspec_plugin_loads_no_library_and_keeps_any_name(project):
    name = 'a "b" \\ \t é'
    set_up(project, "rspec", {"spec/a_spec.rb": f"RSpec.describe('a') {{ it('{name}') {{ [].to_json }} }}"})
    assert "to_json" in rspec(project, code=1).stdout
    assert json.dumps(name)[1:-1] in json.dumps(reports(project))


FLAKE = "it('%s') { seen = File.exist?('%s'); File.write('%s', ''); raise unless seen }"


def test_a_retry_takes_the_files_that_rspecs_own_fail_fast_has_cut_short(project):
    order = "RSpec.configure { |it| it.register_ordering(:global) { |all| all.sort_by(&:description) } }"
    files = {".rspec": "-r helper", "spec/helper.rb": order}
    files["spec/a_spec.rb"] = "RSpec.describe('1') { it('a') {} }; RSpec.describe('3') { it('broken') { raise } }"
    files["spec/b_spec.rb"] = "RSpec.describe('2') { %s }" % (FLAKE % (("x",) * 3))
    set_up(project, "rspec", files)
    assert "3 broken" in rspec(project, "--retries 1", "rspec --fail-fast", code=1).stdout


def test_under_fail_fast_each_example_has_its_retries_but_none_has_them_for_ever(project):
    both = "; ".join(FLAKE % ((name,) * 3) for name in "xy")
    set_up(project, "rspec", {"spec/a_spec.rb": f"RSpec.describe('a') {{ {both} }}"})
    rspec(project, "--fail-fast --retries 1")
    project.commit({"spec/a_spec.rb": "RSpec.describe('a') { it(rand.to_s) { raise } }"})
    assert rspec(project, "--fail-fast --retries 1", code=1).stderr.count("Retry 1 of 1") == 10


def test_rspec_only_lists_for_a_dry_run_a_snapshot_and_an_empty_bin(project):
    helper = {
        ".rspec": "-r helper -f j -o own.json",
        "spec/helper.rb": "puts 'noise'; at_exit { exit 2 if ENV['LOW'] }",
    }
    set_up(project, "rspec", spec("a") | helper)
    rspec(project)
    report = (project.root / "own.json").read_text()
    done = rspec(project, "--print-input-snapshot-id", env={"LOW": "1"})
    assert done.stdout.strip().isdigit() and done.ran == ""
    project.shell("smart-tests --dry-run run rspec -- rspec")
    assert taken(project) == "" and (project.root / "own.json").read_text() == report
    done = rspec(project, "--bin 99/99")
    assert done.ran == "" and not (project.root / "own.json").exists()


def test_rspec_files_without_examples_are_not_required_and_never_lost(project):
    shared = "RSpec.shared_examples('more') { %s }"
    files = spec("a") | spec("b") | spec("slow", tags=", :slow") | NO_LEARNING
    files |= {"spec/m_spec.rb": "RSpec.describe('m') { include_examples 'more' }", "spec/helper.rb": shared % ""}
    set_up(project, "rspec", files | {".rspec": "-r helper --tag ~slow"})
    assert "2 of 2 tests" in rspec(project).stderr
    assert "1 of 2 tests" in rspec(project, "--test spec/a_spec.rb").stderr
    project.commit({"spec/helper.rb": shared % "it { File.write('ran', 'm', mode: 'a') }"})
    assert rspec(project, "--test spec/a_spec.rb").ran == "am"
    done = rspec(project, "--test spec/a_spec.rb")
    assert done.ran == "a" and "1 of 3 tests" in done.stderr
    project.commit(spec("b", tags=", :slow"))
    assert rspec(project, "--test spec/a_spec.rb --test spec/b_spec.rb").ran == "a"
    assert results(project) == {"spec/a_spec.rb": "P", "spec/b_spec.rb": "S"}
    project.commit(spec("slow"))
    assert rspec(project, "--test spec/slow_spec.rb").ran == "slow"


@pytest.mark.parametrize("name", ["spec/a_spec.rb", "spec/a_spec.rb::a works", "spec/*_spec.rb::a w*", "*a works"])
def test_rspec_keeps_a_quarantine_when_it_lists_without_loading(project, name):
    set_up(project, "rspec", spec("a", "raise if ENV['FLAKY']") | spec("b") | spec("c") | NO_LEARNING)
    rspec(project)
    project.run("quarantine", "add", name, "--reason", "flaky")
    done = rspec(project, "--fail-fast --test spec/a_spec.rb --test spec/b_spec.rb", env={"FLAKY": "1"})
    assert sorted(done.ran) == ["a", "b"] and "is in quarantine" in done.stderr


def test_rspec_times_loading_and_hooks_but_charges_no_file_with_the_helper(project):
    files = {f"spec/{n}_spec.rb": f"require 'helper'\nRSpec.describe('{n}') {{ it {{}} }}" for n in "ade"}
    files["spec/b_spec.rb"] = "sleep 0.4\nRSpec.describe('b') { it {} }"
    files["spec/c_spec.rb"] = "RSpec.describe('c') { context { before(:context) { sleep 0.4 }; it { sleep 3 } } }"
    set_up(project, "rspec", files | {"spec/helper.rb": "sleep 3"})
    rspec(project)
    found = loads(project)
    assert found["spec/a_spec.rb"] < 3 and found["spec/b_spec.rb"] >= 0.4 and 0.4 <= found["spec/c_spec.rb"] < 3
    assert 3.8 <= origin(project, "busy") < 6.8


def go_packages(**bodies):
    """Each package has the tests One and Two. The first notes the package's name, and the second its capitals."""
    files = {"go.mod": "module shop\n"} | NO_LEARNING
    for name, body in bodies.items():
        tests = {"TestOne": f'note("{name}"); {body}', "TestTwo": f'note("{name.upper()}")'}
        files[f"{name}/a_test.go"] = go_file(name, tests)
    return files


def go(project, options="", command="go test ./...", **more):
    done = project.shell(f"smart-tests run go-test {options} -- {command}", **more)
    done.ran = taken(project)
    return done


@needs_all_runners
def test_go_starts_each_test_binary_once_and_none_that_is_not_selected(project):
    files = go_packages(a="", b="")
    files |= {f"{n}/b_test.go": f'package {n}\nfunc init() {{ note("+") }}' for n in "ab"}
    set_up_go(project, files)
    assert sorted(go(project, command="go test -count=1 ./...").ran) == list("++ABab")
    assert go(project, "--test class=shop/b", "go test -count=1 ./...").ran == "+bB"


@needs_all_runners
def test_go_lists_what_its_test_binaries_would(project):
    more = """package a_test
        import ("fmt"; "testing")
        func TestÉ(*testing.T) {}
        func Testless() {}
        func BenchmarkB(*testing.B) {}
        func FuzzF(f *testing.F) { f.Fuzz(func(*testing.T, int) {}) }
        func Example_silent() {}
        func Example_loud() { fmt.Print(1) // Output: 1
        }"""
    tagged = '//go:build extra\npackage a\nimport "testing"\nfunc TestTagged(*testing.T) {}'
    set_up_go(project, go_packages(a="") | {"a/b_test.go": more, "a/c_test.go": tagged})
    assert "5 of 5 tests" in go(project).stderr
    assert "6 of 6 tests" in go(project, command="go test -tags extra ./...").stderr


@needs_all_runners
def test_a_whole_go_package_is_cached_in_any_subset_and_teaches_no_load(project):
    set_up_go(project, go_packages(a='exec.Command("sleep", "0.3").Run()', b="", c=""))
    go(project)
    assert origin(project, "cached") == 0 and "shop/a" in loads(project)
    assert go(project).ran == ""
    done = go(project, "--test class=shop/a --test class=shop/b#testcase=TestTwo")
    assert done.ran == "B" and "shop/a\t(cached)" in done.stdout
    assert origin(project, "cached") >= 0.3 and list(loads(project)) == ["shop/b"]


@needs_all_runners
def test_whole_go_packages_run_at_the_same_time(project):
    wait = 'if exec.Command("timeout", "60", "sh", "-c", "until grep -q %s $RAN; do sleep 0.1; done").Run() != nil '
    set_up_go(project, go_packages(a=wait % "b" + "{ t.Fail() }", b=wait % "a" + "{ t.Fail() }", c=""))
    assert sorted(go(project, "--test class=shop/a --test class=shop/b", "go test -p 2 ./...").ran) == list("ABab")


@needs_all_runners
@pytest.mark.parametrize("broken", ["b/b.go", "untested/b.go"])
def test_a_go_package_that_does_not_compile_fails_a_run_that_takes_none_of_it(project, broken):
    set_up_go(project, go_packages(a="", b="") | {broken: f'package {broken.split("/")[0]}\nvar x int = ""\n'})
    assert go(project, "--test class=shop/a", code=None).returncode != 0
    project.run("quarantine", "add", "shop/a.TestOne", "--reason", "flaky")
    assert go(project, code=None).returncode != 0


@needs_all_runners
def test_a_go_retry_builds_the_packages_without_tests_again(project):
    flake = 'if exec.Command("mkdir", "seen").Run() == nil { t.Fail() }'
    set_up_go(project, go_packages(a=flake, b="") | {"z/z.go": "package z\n"})
    project.run("quarantine", "add", "shop/b.TestOne", "--reason", "flaky")
    assert "shop/z" in go(project, "--fail-fast --retries 1").stdout.split("FAIL\tshop/a")[1].split("ok  \tshop/a")[1]


@needs_all_runners
@pytest.mark.parametrize("tests", [["TestZ"], ["TestZ", "TestY"]])
def test_no_go_test_is_lost_to_what_a_test_main_prints(project, tests):
    main = 'package z\nimport ("fmt"; "testing")\nfunc TestMain(m *testing.M) { fmt.Print("up... "); m.Run() }'
    files = {"z/a_test.go": go_file("z", dict.fromkeys(tests, 'note("z")')), "z/b_test.go": main}
    set_up_go(project, go_packages(a="") | files)
    done = go(project, "--test class=shop/a#testcase=TestOne --test class=shop/z#testcase=TestZ")
    assert sorted(done.ran) == ["a", "z"]


@needs_all_runners
def test_a_test_main_may_choose_to_run_no_test(project):
    main = 'package %s\nimport ("os"; "testing")\nfunc TestMain(m *testing.M) { note("+"); if os.Getenv("%s") == "" '
    files = {f"{n}/b_test.go": main % (n, f"NO_{n}") + "{ os.Exit(m.Run()) } }" for n in "ab"}
    set_up_go(project, go_packages(a="", b="", c="") | files)
    command, without_b = "go test -count=1 ./...", {"NO_b": "1"}
    assert sorted(go(project, "", command, env=without_b).ran) == list("++ACac")
    assert "2 of 4 tests" in go(project, "--test class=shop/c", command, env=without_b).stderr
    assert "2 of 6 tests" in go(project, "--test class=shop/c", command).stderr
    assert go(project, "--test class=shop/c", command).ran == "cC"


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


JVM_COMMANDS = {"maven": MVN, "gradle": "gradle --offline test"}


def set_up_jvm(project, profile, files):
    if profile == "maven":
        set_up(project, profile, files | {"pom.xml": POM}, MAVEN_REPOSITORY)
    else:
        set_up(project, profile, files | GRADLE_FILES)


# Each test notes its letter, and takes a while, so that a second start of the runner is worth its cost. It fails if
# $FAIL has its letter, and also the first time if $FLAKE has it.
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
