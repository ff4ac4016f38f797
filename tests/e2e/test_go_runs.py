"""How `run` starts Go's test binaries."""


import pytest
from native_kit import go, go_packages, loads, origin
from runner_kit import needs_all_runners
from test_runner_options import go_file, set_up_go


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
