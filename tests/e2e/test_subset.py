import json

import pytest


def test_a_budget_is_of_expected_time(project):
    project.tests = ["slow.py", *(f"quick{n}.py" for n in range(10))]
    session = project.start()
    project.record(session, project.tests[:1], seconds=90)
    project.record(session, project.tests[1:], seconds=1)
    project.commit()
    session = project.start()
    fifth = project.subset(session, "--target", "20%", "--rest", "rest.txt")
    assert sorted(fifth["tests"]) == project.tests[1:]
    assert (project.root / "rest.txt").read_text() == "slow.py"
    assert "10 of 11 tests (91%), 10.0 s of 1 min 40 s expected (10%)" in fifth["stderr"]
    assert (fifth["selected"]["seconds"], fifth["total"]["seconds"], fifth["fallback"]) == (10, 100, None)
    assert len(project.subset(session, "--time", "3s")["tests"]) == 3
    assert len(project.subset(session, "--time", "0")["tests"]) == 1


def test_exclusion_rules_swap_the_two_lists(suite):
    session = suite.start()
    chosen = suite.subset(session, "--target", "25%")["tests"]
    excluded = suite.subset(session, "--target", "25%", "--output-exclusion-rules", "--rest", "rest.txt")["tests"]
    assert sorted(chosen + excluded) == suite.tests
    assert (suite.root / "rest.txt").read_text().splitlines() == chosen


def test_confidence_always_takes_new_changed_failing_and_critical_tests(suite):
    suite.train()
    critical, failing, edited = suite.tests[:3]
    suite.commit({"smart-tests.toml": f'learning_runs = "0%"\n[tags]\ncritical = ["{critical}"]'})
    suite.record(suite.start(), suite.tests, failed=[failing])
    suite.commit({edited: "# edited"})
    subset = suite.subset(suite.start(), tests=[*suite.tests, "tests/test_new.py"])
    ranking = suite.ranking(subset)
    reasons = {test: ranking[test]["reason"].split(";")[0] for test in subset["tests"]}
    assert reasons == reasons | {
        critical: "tagged critical",
        failing: "failed last time on this branch",
        edited: "its own file changed",
        "tests/test_new.py": "new: it has no recorded result",
    }
    assert len(subset["tests"]) < 21
    assert suite.subset(suite.start(), "--time", "0")["tests"] == [critical]


def test_full_runs_say_why(suite):
    suite.train()
    forced = suite.subset(suite.start(), "--target", "10%", env={"SMART_TESTS_RUN_ALL": "1"})
    suite.commit({"smart-tests.toml": '[suites.unit]\nlearning_runs = "100%"'})
    learning = suite.subset(suite.start())
    suite.commit({"web/yarn.lock": "1", "smart-tests.toml": 'learning_runs = "0%"'})
    locked = suite.subset(suite.start())
    for subset, words in ((forced, "SMART_TESTS_RUN_ALL"), (learning, "learning run"), (locked, "web/yarn.lock")):
        assert sorted(subset["tests"]) == suite.tests and words in subset["stderr"]
    assert len(suite.subset(suite.start(), "--target", "10%")["tests"]) == 2


def test_the_three_fallback_modes(project):
    project.tests = [f"t{n}.py" for n in range(10)]
    session = project.start()
    everything = project.subset(session, "--target", "10%")
    assert sorted(everything["tests"]) == project.tests and everything["fallback"]["mode"] == "run-all"
    assert "needs a recorded run" in everything["stderr"]
    stop = project.refusal("subset", "file", "--session", session, "--fallback-mode", "stop", stdin="a.py")
    assert "needs 9 full runs with a new failure, and this suite has 0" in stop
    sampling = ("--fallback-mode", "random-sample", "--fallback-sampling-target", "30%")
    sample = project.subset(session, *sampling)
    assert len(sample["tests"]) == 3 and sample["fallback"]["mode"] == "random-sample"
    assert project.subset(project.start(), *sampling)["tests"] == sample["tests"]


def test_an_untrained_ranking_is_not_kept_once_there_is_evidence(project):
    project.tests = [f"t{n}.py" for n in range(10)]
    session = project.start()
    project.record(session, project.subset(session, "--target", "20%")["tests"])
    assert len(project.subset(project.start(), "--target", "20%")["tests"]) == 2


def test_a_frozen_ranking_does_not_hide_a_failure_found_since(suite):
    left_out = sorted(set(suite.tests) - set(suite.subset(suite.start(), "--target", "20%")["tests"]))[0]
    suite.record(suite.start(), suite.tests, failed=[left_out])
    assert left_out in suite.subset(suite.start(), "--target", "20%")["tests"]


def test_observation_runs_everything_and_notes_the_subset(suite):
    observed = suite.subset(suite.start("--observation"), "--target", "20%", "--rest", "rest.txt")
    assert sorted(observed["tests"]) == suite.tests and observed["selected"]["tests"] == 4
    assert (suite.root / "rest.txt").read_text() == ""
    table = suite.run("inspect", "subset", "--subset-id", observed["subset_id"]).stdout.splitlines()
    assert [cell.strip() for cell in table[0].split("|")[1:5]] == [
        "Order",
        "Test Path",
        "In Subset",
        "Estimated duration (sec)",
    ]
    assert len(table) == 22 and sum("✔" in row for row in table) == 4


def test_previous_sessions_give_the_tests_that_still_exist(suite):
    suite.git("rm", "--quiet", suite.tests[0])
    subset = suite.subset(suite.start(), "--get-tests-from-previous-sessions", "--target", "100%", stdin="ignored")
    assert sorted(subset["tests"]) == suite.tests[1:]


def test_no_previous_sessions_never_means_no_tests(project):
    session = project.start()
    command = ("subset", "file", "--session", session, "--get-tests-from-previous-sessions")
    assert "no recorded tests" in project.refusal(*command)
    assert project.run(*command, "--output-exclusion-rules").stdout == ""


def test_guessing_takes_tracked_test_files(project):
    project.commit({"traversal_test.py": "", "tests/a.js": "", "tests/data.json": "", "src/a.py": ""})
    guessed = project.subset(project.start(), "--get-tests-from-guess")
    assert sorted(guessed["tests"]) == ["tests/a.js", "traversal_test.py"]


def test_every_spelling_is_the_same_test(suite):
    first, second, third, fourth = suite.tests[:4]
    (suite.scratch / "link").symlink_to(suite.root)
    spellings = [f"./{first}", first, suite.root / second, suite.scratch / "link" / third, f"/app/{fourth}"]
    subset = suite.subset(suite.start(), "--target", "100%", tests=spellings)
    assert sorted(subset["tests"]) == [f"/app/{fourth}", first, second, third] and subset["total"]["new_tests"] == 0

    names = [test.removeprefix("tests/") for test in suite.tests]
    inside = suite.subset(suite.start(), "--target", "100%", tests=names, cwd="tests")
    assert sorted(inside["tests"]) == names and inside["total"]["new_tests"] == 0
    based = suite.subset(suite.start(), "--base", suite.root, "--target", "100%", tests=[suite.root / first])
    assert based["tests"] == [str(suite.root / first)] and based["total"]["new_tests"] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_lists_and_session_files_from_windows(suite, encoding):
    session = suite.file((suite.start() + "\r\n").encode(encoding))
    listing = "\r\n\r\n".join(test.replace("/", "\\") for test in [*suite.tests, "tests/é ü.py"]).encode(encoding)
    subset = suite.subset(f"@{session}", "--target", "100%", stdin=listing)
    assert sorted(subset["tests"]) == [*suite.tests, "tests/é ü.py"] and subset["total"]["new_tests"] == 1


def test_a_name_is_a_glob_only_if_no_file_has_it(project):
    project.write({"t/a.py": "", "t/deep/b.py": "", "t/.hidden/c.py": "", "u/?.js": "", "u/x.js": ""})
    listed = project.subset(project.start(), tests=["t/**/*.py", "u/?.js"])["tests"]
    assert sorted(listed) == ["t/a.py", "t/deep/b.py", "u/?.js"]


@pytest.mark.embedded
def test_the_order_depends_on_neither_the_list_nor_the_store_copy(suite):
    suite.train()
    other = {"SMART_TESTS_HOME": str(suite.scratch / "other")}
    suite.run("import", "-", stdin=suite.run("export").stdout, env=other)
    here = suite.subset(suite.start(), "--target", "100%")
    there = suite.subset(suite.start(env=other), "--target", "100%", tests=suite.tests[::-1], env=other)
    assert here["tests"] == there["tests"]


def test_results_roll_up_to_whatever_is_listed(project):
    cases = [{"testPath": f"file=a.py#class=A#testcase={n}", "status": "TEST_PASSED", "duration": n} for n in (1, 2)]
    cases.append({"testPath": "file=b.py#class=B#testcase=1", "status": "TEST_PASSED", "duration": 4})
    project.record_report(project.start(), project.file(json.dumps({"testCases": cases})), profile="raw")
    for expected in ({"a.py": 3, "b.py": 4}, {"a.py#class=A#testcase=2": 2, "b.py": 4}, {"a.py#class=A": 3}):
        subset = project.subset(project.start(), tests=[f"file={name}" for name in expected], profile="raw")
        assert {name: test["estimated_duration_sec"] for name, test in project.ranking(subset).items()} == expected
