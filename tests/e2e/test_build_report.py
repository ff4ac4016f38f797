"""`report --build` and `explain`."""

import pytest
from red_build import CART, FILES, SLOW, TAX, record_main, record_pull_request, report


def test_one_report_has_every_suite_job_and_bin_with_the_failures_first(project):
    record_main(project)
    sessions = record_pull_request(project)
    build = project.shown("report", "--build", "pr:1")
    assert build["status"] == project.verdict("--build", "pr:1")["verdict"] == "failed"
    assert [(run["flavor"], run["status"]) for run in build["suites"]] == [("os=linux", "failed"), ("os=mac", "passed")]
    jobs = build["suites"][0]["jobs"]
    assert [job["status"] for job in jobs] == ["failed", "passed"] and jobs[0]["session"] == sessions[CART]
    assert sorted(job["name"][-7:] for job in jobs) == ["bin 1/2", "bin 2/2"]
    assert build["suites"][0]["subsets"][0]["skipped"] == [{"reason": "no strategy matches it", "tests": [SLOW]}]
    assert build["saved_seconds"] == 4 and build["flakes"] == [f"{TAX}::one"]

    text = project.run("report", "--build", "pr:1").stdout
    assert text.startswith("## ❌ Failed: build `pr:1`") and "Time saved: 4.00 s (an estimate)" in text
    assert text.index("2 failures, 1 new") < text.index("Suites and jobs") < text.index("What was skipped")
    assert "pr:2" in project.refusal("report", "--build", "pr:2")


def test_a_failure_is_new_only_if_that_case_passed_on_the_base(project):
    record_main(project)
    record_pull_request(project)
    # A second push does not make the branch's own failure an old one.
    record_pull_request(project, "pr:1-again")
    for name in ("pr:1", "pr:1-again"):
        failures = project.shown("report", "--build", name)["failures"]
        assert [(each["test"], each["group"], each["new"], each["failing_since"]) for each in failures] == [
            (f"{CART}::two", "assert 7 == 12", True, None),
            (f"{CART}::one", "KeyError: 'vat'", False, "main2"),
        ]
    assert {each["new"] for each in project.shown("report", "--build", "main2")["failures"]} == {True}
    assert {each["failing_since"] for each in project.shown("report", "--build", "main3")["failures"]} == {"main2"}


def test_a_bin_that_never_reports_is_shown_and_the_build_is_not_green(suite):
    for number in (1, 2):
        session = suite.start(build="split")
        tests = suite.subset(session, "--target", "100%", "--bin", f"{number}/2")["tests"]
        if number == 1:
            suite.record(session, tests)
    build = suite.shown("report", "--build", "split")
    silent, passed = build["suites"][0]["jobs"]
    assert (build["status"], silent["status"], passed["status"]) == ("incomplete", "incomplete", "passed")
    assert silent["remark"].startswith("silent for") and build["missing"] == sorted(tests)


def test_a_report_on_thousands_of_long_failures_fits_a_comment(project):
    files = [f"tests/{'deep/' * 20}test_{n}.py" for n in range(1500)]
    errors = {
        (file, "one"): f"{chr(65 + n % 26)}{chr(65 + n // 26 % 26)}Error: " + "é" * 900 + "\nline" * 50
        for n, file in enumerate(files)
    }
    project.record_report(project.start(build="huge"), report(project, files, errors))
    text = project.run("report", "--build", "huge").stdout
    assert len(text.encode()) <= 60000 and "1500 failures" in text and "other errors" in text


@pytest.fixture
def shop(project):
    project.commit(
        {
            "shop/price.py": "def rate():\n    return 2\n\n\ndef fee():\n    return 1\n",
            "shop/cart.py": "from shop import price\n\n\ndef total():\n    return price.rate()\n",
            "test_cart.py": "from shop import cart\n\n\ndef test_total():\n    assert cart.total()\n",
            "conftest.py": "",
        }
    )
    project.commit({"test_other.py": "def test_alone():\n    pass\n"})
    project.run("run", "pytest", "--", "pytest")
    project.commit({"shop/price.py": "def rate():\n    return 3\n\n\ndef fee():\n    return 1\n"})
    return project


def test_explain_gives_the_chain_that_took_a_test_and_the_reason_that_left_one(shop):
    shop.run("run", "pytest", "--strategy", "changed", "--", "pytest")
    taken, left = (shop.shown("explain", name)["tests"][0] for name in ("TOTAL", "test_other.py"))
    assert (taken["test"], taken["selected"], taken["rank"]) == ("test_cart.py::test_total", True, 1)
    assert any("executed" in link and "shop/price.py" in link for link in taken["links"]), taken
    assert any("shop/cart.py" in link and "imports" in link for link in taken["links"]), taken
    assert (left["selected"], left["links"]) == (False, []) and "match" in left["reason"]
    assert "def rate():" in shop.run("explain", "test_total").stdout
    assert "did you mean test_cart.py::test_total" in shop.refusal("explain", "test_cart.py::test_totl")


def test_explain_knows_the_traces_for_every_worker_and_for_a_later_build(shop):
    for number in (1, 2):
        shop.run("run", "pytest", "--build", "b", "--target", "100%", "--bin", f"{number}/2", "--", "pytest")
    test = shop.shown("explain", "test_total")["tests"][0]
    assert "executed the function at shop/price.py:1" in test["links"][0] and test["worker"].startswith("bin ")
    shop.run("run", "pytest", "--target", "100%", "--", "pytest")
    assert shop.shown("explain", "test_total")["tests"][0]["links"] == test["links"]


def test_a_case_that_fails_in_every_flavor_takes_one_line(project):
    for system in range(5):
        session = project.start("--flavor", f"os={system}", build="all")
        project.record_report(session, report(project, [CART], {(CART, "one"): "KeyError"}))
    (line,) = [line for line in project.run("report", "--build", "all").stdout.splitlines() if CART in line]
    assert line.count("unit (os=") == 3 and "and in 2 more" in line


def test_explain_names_the_budget_and_takes_an_earlier_subset(suite):
    assert "no tests have been selected yet" in suite.refusal("explain", "test_ax")
    first = suite.subset(suite.start(), "--target", "10%")
    left = next(test for test in suite.tests if test not in first["tests"])
    suite.subset(suite.start(), "--target", "100%")
    assert suite.shown("explain", left)["tests"][0]["selected"]
    earlier = suite.shown("explain", left, "--subset-id", first["subset_id"])["tests"][0]
    assert not earlier["selected"] and "budget" in earlier["reason"] and earlier["rank"] > 2
    assert suite.shown("explain", "tests/ x.py")["matches"] == 20


def test_quarantines_are_kept_apart_and_a_mistyped_name_is_refused(suite):
    file, case = suite.tests[0], suite.tests[0] + "::test_it"
    suite.run("quarantine", "add", file, case, "--reason", "first", "--by", "one")
    assert "already, by one: first" in suite.run("quarantine", "add", case, "--reason", "second", "--by", "two").stderr
    suite.run("quarantine", "remove", file)
    assert [(mark["test"], mark["by"], mark["reason"]) for mark in suite.shown("quarantine", "list")] == [
        (case, "one", "first")
    ]
    assert f"did you mean {file}" in suite.refusal("quarantine", "add", "tests/tset_ax.py", "--reason", "why")
    suite.run("quarantine", "add", "tests/test_to_come.py", "--reason", "why", "--force")


@pytest.mark.parametrize(
    "story, said",
    [
        ("pass commit fork commit fail back fail", "last passed in build `0`"),
        ("fail commit fork commit pass back fail", "failing since build `0`"),
        ("pass commit fork back fail base fail", "failing since build `6`"),
        ("pass commit fail fork same fail", "failing since build `2`"),
        ("stamp pass fork back fail", "**new**"),
    ],
)
@pytest.mark.embedded
def test_only_the_base_and_its_ancestors_say_whether_a_failure_is_new(project, story, said):
    """`fork` makes the branch, `back` goes there and commits, and `same` does so with an empty commit."""
    builds = {}
    for number, step in enumerate(story.split()):
        if step in ("pass", "fail"):
            project.record(project.start(build=str(number)), FILES, failed=[CART] * (step == "fail"))
            builds[project.git("branch", "--show-current")] = number
        elif step == "stamp":
            project.write({"README": "version 2"})
        elif step == "fork":
            project.git("branch", "topic")
        else:
            project.git("checkout", "--quiet", "topic" if step in ("back", "same") else "main")
            if step in ("commit", "back"):
                project.commit()
            if step == "same":
                project.git("commit", "--allow-empty", "-m", "Nothing")
    assert said in project.run("report", "--build", builds["topic"]).stdout


def test_explain_is_about_ones_own_branch(suite):
    for branch, test in (("mine", suite.tests[0]), ("theirs", suite.tests[1])):
        suite.git("checkout", "--quiet", "-b", branch)
        suite.commit()
        suite.subset(suite.start(build=branch), "--test", test)
    suite.git("checkout", "--quiet", "mine")
    assert suite.shown("explain", suite.tests[0])["tests"][0]["selected"]
    assert not suite.shown("explain", suite.tests[0], "--build", "theirs")["tests"][0]["selected"]


def test_the_report_on_an_observed_build_says_what_would_have_been_missed(suite):
    session = suite.start("--observation", build="seen")
    suite.subset(session, "--test", suite.tests[0])
    suite.record(session, suite.tests, failed=suite.tests[1:3])
    assert "would have run 0 of its 2 failed cases" in suite.run("report", "--build", "seen").stdout
