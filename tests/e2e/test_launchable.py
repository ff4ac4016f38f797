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


def test_a_build_that_cannot_be_recorded_does_not_leave_its_results_to_the_last_one(old):
    old.shell("launchable record build --name 1")
    old.shell(f"launchable record tests file {old.file(junit(old.tests, old.tests))}")
    old.commit()
    old.shell("launchable record build --name 2 --source nowhere", code=1)
    old.shell(f"launchable record tests file {old.file(junit(old.tests))}", code=None)
    assert old.verdict("--build", "1")["verdict"] == "failed"


@pytest.mark.parametrize("first, second", [("--flavor db=pg", ""), ("--test-suite api", ""), ("", "--flavor db=pg")])
@pytest.mark.parametrize("opening", ["true", "launchable record session --build 1"])
def test_results_that_are_described_differently_are_no_retry(old, opening, first, second):
    old.shell(f"launchable record build --name 1 && {opening}")
    old.shell(f"launchable record tests {first} file {old.file(junit(old.tests, old.tests[:1]))}")
    old.shell(f"launchable record tests {second} file {old.file(junit(old.tests))}")
    assert len(sessions(old, "1")) == 2 and old.verdict("--build", "1")["verdict"] == "failed"


@pytest.mark.parametrize("on_subset, on_results", [("", "--test-suite api"), ("--flavor db=pg", "")])
def test_results_join_the_subset_that_waits_for_them(old, on_subset, on_results):
    old.write({".launchable": ""})
    old.shell(f"launchable record build --name 1 && launchable subset --target 100% {on_subset} file < $ALL")
    old.shell(f"launchable record tests --no-build file {old.file(junit(old.tests))}")
    for half in (old.tests[:3], old.tests[3:]):
        old.shell(f"launchable record tests {on_results} file {old.file(junit(half))}")
    assert len(sessions(old, "1")) == 1 and old.verdict("--build", "1")["verdict"] == "passed"


def test_a_pipeline_that_lists_no_tests_starts_from_an_empty_store(old):
    past = "--get-tests-from-previous-sessions --target 20%"
    old.shell("launchable record build --name 1")
    subset = old.shell(f"launchable subset {past} --split maven").stdout.strip()
    old.shell(f"launchable inspect subset --subset-id {subset}")
    for way in ("--bin 1/2", "--split-by-groups --split-by-groups-output-dir $OUT"):
        split = f"launchable split-subset --subset-id {subset} {way}"
        assert old.shell(f"{split} --output-exclusion-rules maven").stdout == ""
        assert "no recorded tests" in old.shell(f"{split} maven", code=1).stderr
    assert (old.scratch / "subset-groups.txt").read_text() == ""
    observed = old.shell(f"launchable subset {past} --test-suite b --observation --non-blocking raw")
    assert observed.stdout == "" and "run them all" in observed.stderr


def test_a_test_is_in_each_group_that_it_was_last_recorded_in(old):
    for groups in (["edge"], ["chrome", "firefox"]):
        old.commit()
        for name in groups:
            session = old.start(suite="web", build=groups[0])
            old.record_report(session, old.file(junit(old.tests)), "--group", name)
    (subset,) = old.subset(old.start(suite="web"), "--target", "100%", "--split")["tests"]
    old.shell(f"launchable split-subset --subset-id {subset} --split-by-groups --split-by-groups-output-dir $OUT file")
    assert (old.scratch / "subset-groups.txt").read_text().split() == ["chrome", "firefox"]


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


def test_robot_suites_of_the_projects_own_folders_keep_their_names(project):
    session = project.start()
    for top, folder in (("Api", "01__api"), ("Web Shop", "web_shop")):
        report = robot(top).replace('name="A"', f'name="A" source="{project.root}/{folder}/a.robot"')
        project.record_report(session, project.file(report), profile="robot")
    project.run("quarantine", "add", "class=Api.A#testcase=Works", "--reason", "flaky")
    session = project.start()
    project.record_report(session, project.file(report.replace("PASS", "FAIL", 1)), profile="robot")
    assert "Web Shop.A" in project.run("gate", "--session", session, code=1).stdout


def test_a_new_suite_does_not_take_the_history_of_its_namesake(project):
    imported(project, [f"class={name}#testcase=Works" for name in "ABCD"])
    report = robot("Admin").replace("<robot>", '<robot><suite name="Shop">').replace("</robot>", "</suite></robot>")
    subset = project.subset(project.start(), project.file(report), "--target", "100%", profile="robot")
    assert subset["total"]["new_tests"] == 4


def test_candidates_from_the_history_take_the_names_of_their_results(project):
    packages = ("cart", "ship", "pay")
    imported(project, [f"class={package}#testcase=Test{package}" for package in packages])
    cases = "".join(f'<testcase classname="m/{package}" name="Test{package}" time="1"/>' for package in packages)
    for _ in range(2):
        project.commit()
        session = project.start()
        subset = project.subset(session, "--get-tests-from-previous-sessions", "--target", "100%", profile="go-test")
        project.record_report(session, project.file(f"<testsuite>{cases}</testsuite>"), profile="go-test")
    assert subset["total"]["tests"] == 3 and project.verdict("--session", session)["verdict"] == "passed"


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
