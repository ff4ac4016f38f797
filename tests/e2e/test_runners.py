"""What is particular to pytest, GoogleTest and CTest, against the real ones."""

import json
import xml.etree.ElementTree as ElementTree

from runner_samples import CTEST_NAMES, GOOGLETEST, PYTEST


def same_bin(project, profile, listing, lines):
    """The size of the first of many bins, which gets the longest group."""
    options = ("--bin", "1/30", "--same-bin", project.file("\n".join(lines)))
    session = project.start(suite="grouped")
    frozen = project.snapshot(session, profile=profile, stdin=listing)
    return project.subset(session, *frozen, *options, profile=profile)["bin"]["tests"]


def test_pytest_groups_and_its_legacy_report(project):
    project.commit(PYTEST)
    listing = project.shell("pytest --collect-only -q").stdout
    assert same_bin(project, "pytest", listing, ["tests/sub.dir/test_d.py", "tests/test_a.py::TestOuter"]) == 5
    session = project.start()
    project.subset(session, profile="pytest", stdin=listing)
    project.shell("pytest -o junit_family=xunit1 --junitxml=report.xml")
    summary = project.record_report(session, "report.xml", profile="pytest")
    assert (summary["cases"], summary["unmatched"]) == (11, 0)


def test_pytest_collects_by_itself_below_its_rootdir(project):
    project.commit(PYTEST)
    session = project.start()
    ids = project.subset(session, "sub.dir", profile="pytest", cwd="tests")["tests"]
    assert sorted(ids) == [f"sub.dir/test_d.py::test_{name}" for name in ("add", "add_more", "é")]
    project.call("pytest", *ids, "--junitxml=report.xml", cwd="tests")
    assert project.record_report(session, "report.xml", profile="pytest", cwd="tests")["unmatched"] == 0


def test_pytest_never_hides_a_file_that_does_not_import(project):
    project.commit(PYTEST)
    session = project.start()
    project.shell("pytest --junitxml=report.xml")
    project.record_report(session, "report.xml", profile="pytest")
    project.commit({"tests/base.py": "syntax error"})
    listing = project.shell("pytest --collect-only -q", code=2).stdout
    session = project.start()
    assert project.subset(session, "--time", "0", profile="pytest", stdin=listing)["tests"] == ["tests/test_a.py"]
    project.shell("pytest tests/test_a.py --junitxml=report.xml", code=2)
    summary = project.record_report(session, "report.xml", profile="pytest")
    assert (summary["failed"], summary["unmatched"]) == (1, 0)


def test_a_pytest_listing_without_ids_is_refused(project):
    project.commit(PYTEST)
    session = project.start()
    for flags in ("", "-qq"):
        listing = project.shell(f"pytest --collect-only {flags}").stdout
        assert "--collect-only -q" in project.refusal("subset", "pytest", "--session", session, stdin=listing)


def test_googletest_cases_know_their_file(project):
    project.commit({"add_test.cc": GOOGLETEST})
    session = project.start()
    project.shell("g++ add_test.cc -lgtest -lgtest_main -o tests; ./tests --gtest_output=xml:report.xml")
    project.record_report(session, "report.xml", profile="googletest")
    listing = project.shell("./tests --gtest_list_tests").stdout
    assert same_bin(project, "googletest", listing, ["Add.One", "I/P.*"]) == 3
    project.commit({"add_test.cc": GOOGLETEST + "int shared = 1;"})
    ranking = project.ranking(project.subset(project.start(), profile="googletest", stdin=listing))
    assert ranking["class=Add#testcase=One"]["reason"].startswith("its own file changed")


def with_ctest(project, tests):
    project.write(
        {"CTestTestfile.cmake": "".join(f"add_test([=[{name}]=] {command})\n" for name, command in tests.items())}
    )
    return project.shell("ctest --show-only=json-v1").stdout


def test_ctest_groups(project):
    assert same_bin(project, "ctest", with_ctest(project, dict.fromkeys(CTEST_NAMES, "true")), ["a b", "add"]) == 2


def test_ctest_reports_of_both_kinds_count_a_missing_program_as_failed(project):
    with_ctest(project, {"good": "echo hello", "bad": "false", "lost": "no-such-program"})
    session = project.start()
    project.write({"DartConfiguration.tcl": "", "smart-tests.toml": 'keep_output = "all"'})
    project.shell("ctest -T Test || true; ctest --output-junit report.xml || true")
    for report in ("Testing/**/Test.xml", "report.xml"):
        summary = project.record_report(session, report, profile="ctest")
        assert (summary["passed"], summary["failed"]) == (1, 2)
    for report in project.exported()[0]["smart_tests"]["reports"]:
        assert "hello" in report["cases"][0][4]


def test_ctest_lists_too_long_for_one_regex(project):
    names = [f"Suite{number}.A-long.name/of_a.test" for number in range(1500)]
    listing = project.file(with_ctest(project, dict.fromkeys(names, "true")))
    session = project.start()
    one = project.subset(session, listing, profile="ctest")
    assert one["tests"] == ["."] and "--output-regex-files" in one["stderr"]

    project.write({f"out/subset_{number}": "stale" for number in range(9)})
    project.subset(session, listing, "--output-regex-files", "--output-regex-files-dir", "out", profile="ctest")
    matched = []
    for file in (project.root / "out").iterdir():
        shown = project.call("ctest", "--show-only=json-v1", "-R", file.read_text().strip()).stdout
        matched += [test["name"] for test in json.loads(shown)["tests"]]
        assert file.stat().st_size <= 61440 and "stale" not in file.read_text()
    assert sorted(matched) == sorted(names)


def test_raw_drives_pytest_through_path_strings(project):
    project.commit(PYTEST)
    paths = ["file=./tests/test_a.py", "file=tests/sub.dir/test_d.py"]
    listing = "# The files\n" + "\n".join(paths)
    assert sorted(project.subset(project.start(), project.file(listing), profile="raw")["tests"]) == paths
    session = project.start()
    project.subset(session, profile="raw", stdin=listing)
    project.shell("pytest --junitxml=report.xml")
    assert project.record_report(session, "report.xml", profile="raw")["unmatched"] == 0
    assert len(ElementTree.parse(project.root / "report.xml").findall(".//testcase")) == 11
    assert same_bin(project, "raw", listing, paths) == 2
    bad = project.file("file=a\nno path")
    assert f"{bad}:2: malformed" in project.refusal("subset", "raw", "--session", session, bad)


def test_pytest_ids_run_from_above_their_rootdir(project):
    project.commit({"tests/pytest.ini": "", "tests/test_a.py": "def test_x(): pass"})
    listing = project.shell("pytest --collect-only -q tests").stdout
    for arguments in (["tests"], []):
        chosen = project.subset(project.start(), *arguments, profile="pytest", stdin=listing)
        assert chosen["tests"] == ["tests/test_a.py::test_x"]
