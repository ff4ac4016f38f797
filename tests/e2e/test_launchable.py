"""Pipelines that were written for `launchable` 1.x, and histories that began with another client or spelling."""

import json

import pytest
from harness import BINARY, junit

MAVEN = "<testsuite>{}</testsuite>".format(
    "".join(f'<testcase classname="a.{name}Test" name="t" time="1"/>' for name in "ABCD")
)


@pytest.fixture
def old(suite):
    """A project in which `launchable` is our program, and only the variables of 1.x are set."""
    (suite.scratch / "launchable").symlink_to(BINARY)
    suite.env = {name.replace("SMART_TESTS_", "LAUNCHABLE_"): value for name, value in suite.env.items()}
    suite.env["PATH"] = f"{suite.scratch}:{suite.env['PATH']}"
    suite.env |= {"ALL": str(suite.file("\n".join(suite.tests))), "OUT": str(suite.scratch)}
    return suite


def sessions(project, build):
    return project.exported("--build", build)


def test_the_saved_build_and_session_carry_from_command_to_command(old):
    old.shell(
        """launchable verify && launchable record commit --scrub-pii
        launchable record build --name 1 --source app=. --lineage release
        launchable subset --target 100% --flavor os=linux file < $ALL"""
    )
    saved = json.loads((old.root / ".launchable").read_text())
    assert saved["build"] == "1" and saved["session"].startswith("builds/1/test_sessions/")
    old.shell(f"launchable record test file {old.file(junit(old.tests))}")
    (session,) = sessions(old, "1")
    assert (session["suite"], session["branch"], session["flavor"]) == ("default", "release", "os=linux")
    assert old.verdict("--build", "1")["verdict"] == "passed"

    # The saved file is no edit, and a new build of the same name starts afresh.
    assert "uncommitted" not in old.run("record", "build", "--build", "1").stderr
    assert "session" not in json.loads((old.root / ".launchable").read_text())


def test_one_flavors_pass_is_no_retry_of_anothers_failure(old):
    old.shell("launchable record build --name 1")
    for browser in ("firefox", "chrome"):
        old.shell(f"launchable subset --build 1 --target 100% --flavor browser={browser} file < $ALL")
    for browser, failed in (("firefox", old.tests[:1]), ("chrome", [])):
        old.shell(
            f"launchable record tests --build 1 --flavor browser={browser} file {old.file(junit(old.tests, failed))}"
        )
    suites = old.shown("report", "--build", "1")["suites"]
    assert [(each["flavor"], each["status"], len(each["jobs"])) for each in suites] == [
        ("browser=firefox", "failed", 1),
        ("browser=chrome", "passed", 1),
    ]


def test_sessions_are_found_by_name_and_those_without_a_build_end_with_their_results(old):
    old.env["LAUNCHABLE_SESSION_DIR"] = str(old.scratch / "state")
    old.shell(
        """launchable record build --name 1 --no-commit-collection --commit app=abcdef1 --branch app=topic
        launchable record session --build 1 --session-name ui --test-suite web --no-save-file"""
    )
    old.shell(f"launchable record tests --build 1 --session-name ui file {old.file(junit(old.tests))}")
    assert [(each["suite"], each["branch"]) for each in sessions(old, "1")] == [("web", "topic")]
    for failed in (old.tests[:1], []):
        old.shell("launchable subset --no-build --target 100% file < $ALL")
        old.shell(f"launchable record tests --no-build file {old.file(junit(old.tests, failed))}")
    assert len(old.exported("--test-suite", "default")) == 2 and not (old.root / ".launchable").exists()
    assert "--session is required" in old.refusal("subset", "file")


def test_observation_runs_everything_even_in_a_session_that_did_not_ask_for_it(old):
    chosen = old.subset(old.start(), "--target", "10%", "--observation")
    assert sorted(chosen["tests"]) == old.tests and chosen["selected"]["tests"] == 2


def test_a_subset_is_split_by_the_groups_that_its_tests_were_recorded_in(old):
    groups = {"api": old.tests[:2], "web": old.tests[2:4], "docs": old.tests[4:6]}
    session = old.start(suite="parts")
    for name, tests in groups.items():
        old.record_report(session, old.file(junit(tests)), "--group", name)
    old.commit()
    session = old.start(suite="parts", build="next")
    wanted = [word for n in (0, 1, 2, 6) for word in ("--test", old.tests[n])]
    (subset,) = old.subset(session, *wanted, "--split", tests=old.tests[:7])["tests"]

    def files(*options):
        folder = old.scratch / "groups"
        done = old.run("split-subset", "--subset-id", subset, "--split-by-groups-output-dir", folder, *options, "file")
        assert "1 selected test has no group" in done.stderr
        return {file.stem: sorted(file.read_text().split()) for file in folder.iterdir()}

    assert files("--split-by-groups") == {
        "subset-api": old.tests[:2],
        "subset-web": old.tests[2:3],
        "subset-nogroup": old.tests[6:7],
        "subset-groups": ["api", "web"],
    }
    excluded = files("--split-by-groups-with-rest", "--output-exclusion-rules")
    assert "subset-api" not in excluded and excluded["subset-web"] == old.tests[3:4]
    assert (excluded["subset-groups"], excluded["rest-groups"]) == (["docs"], ["api", "web"])
    # A pipeline that forgets a group does not pass.
    old.record(session, old.tests[:2])
    assert old.verdict("--build", "next")["verdict"] == "incomplete"
    old.record(session, [old.tests[2], old.tests[6]])
    assert old.verdict("--build", "next")["verdict"] == "passed"


def robot(top):
    suites = "".join(
        f'<suite name="{name}"><test name="Works"><status status="PASS" elapsed="1"/></test></suite>' for name in "ABCD"
    )
    return f'<robot><suite name="{top}">{suites}</suite></robot>'


def imported(project, names):
    """The last of the tests fails on main."""
    tests = [[name, 1, "F" if name == names[-1] else "P"] for name in names]
    project.run(
        "import", "-", "--test-suite", "unit", stdin=json.dumps({"build": "old", "branch": "main", "tests": tests})
    )


@pytest.mark.parametrize(
    "spelling", ["a.{}Test", "src/test/java/a/{}Test.java", "/home/ci/job/src/test/java/a/{}Test.java"]
)
def test_a_java_class_keeps_the_history_that_was_imported_under_a_file_name(project, spelling):
    imported(project, [spelling.format(name) for name in "ABCD"])
    project.commit({f"src/test/java/a/{name}Test.java": f"package a; class {name}Test {{}}" for name in "ABCDE"})
    project.commit()
    session = project.start()
    subset = project.subset(session, "src/test/java", "--target", "40%", profile="maven")
    assert sorted(subset["tests"]) == ["a.DTest", "a.ETest"] and subset["total"]["new_tests"] == 1
    project.record_report(project.start(), project.file(MAVEN), profile="maven")
    assert "builds, 4 tests" in project.run("inspect", "model").stdout


def test_go_packages_keep_their_history_unless_it_is_unclear_whose_it_is(project):
    imported(project, [f"class={package}#testcase=TestIt" for package in ("cart", "util", "ship", "pay")])
    listing = "".join(f"TestIt\nok  \tm/{package}\t0s\n" for package in ("cart", "a/util", "b/util", "ship", "pay"))
    subset = project.subset(project.start(), "--target", "100%", profile="go-test", stdin=listing)
    ranking = project.ranking(subset)
    assert sorted(name for name, test in ranking.items() if test["is_new"]) == [
        f"class=m/{each}/util#testcase=TestIt" for each in "ab"
    ]
    assert "failed last time" in ranking["class=m/pay#testcase=TestIt"]["reason"]


def test_robot_tests_are_the_same_in_every_checkout_folder(project):
    imported(project, [f"class=Shop Main.{name}#testcase=Works" for name in "ABCD"])
    subset = project.subset(project.start(), project.file(robot("Shop PR-7")), "--target", "25%", profile="robot")
    assert subset["tests"] == ["-t Shop_PR-7.D.Works"] and subset["total"]["new_tests"] == 0
    session = project.start()
    for top, status in (("Api", "FAIL"), ("Web", "PASS")):
        project.record_report(session, project.file(robot(top).replace("PASS", status)), profile="robot")
    assert project.verdict("--session", session)["verdict"] == "failed"


def test_a_new_file_does_not_take_the_history_of_its_namesake(project):
    imported(project, ["tests/test_a.py"])
    subset = project.subset(project.start(), "--target", "100%", tests=["other/tests/test_a.py"])
    assert subset["total"]["new_tests"] == 1


def test_results_are_filtered_by_either_set_of_status_words(suite):
    suite.record(suite.start(), suite.tests, failed=suite.tests[:1])
    for words, count in ((("FAILED", "failure"), 1), (("PASSED", "success"), 1), (("SKIPPED", "skip"), 0)):
        for word in words:
            view = suite.run("view", "test-results", "--test-path", suite.tests[0], "--status", word).stdout
            assert json.loads(view)["metadata"]["totalCount"] == count


def test_karma_prints_no_base(project):
    options = ("--target", "100%", "--base", project.root, "--with", "ng")
    assert project.subset(project.start(), *options, tests=["a.spec.ts"], profile="karma")["tests"] == [
        "--include=a.spec.ts"
    ]
