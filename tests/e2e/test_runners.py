"""Each profile against its real runner: list, select, run, record."""

import json
import xml.etree.ElementTree as ElementTree

import pytest
from harness import cases_that_ran

PYTEST_FILES = {
    "pytest.ini": "",
    "tests/base.py": "class Shared:\n    def test_inherited(self): pass\n",
    "tests/sub.dir/test_d.py": "def test_add(): pass\ndef test_add_more(): pass\ndef test_é(): pass\n",
    "tests/test_a.py": """
import pytest
from base import Shared

@pytest.mark.parametrize("value", ["a b", "x::y", "[1]", "é日", "p/q.r", "#=&%"])
def test_p(value): pass

class TestOuter(Shared):
    class TestInner:
        def test_deep(self): pass
""",
}

GOOGLETEST_SOURCE = """
#include <gtest/gtest.h>
TEST(Add, One) {}
TEST(Add, OneMore) {}
TEST(AddMore, One) {}
TEST(Add, DISABLED_Off) {}
struct P : testing::TestWithParam<const char*> {};
TEST_P(P, V) {}
INSTANTIATE_TEST_SUITE_P(I, P, testing::Values("a. b", "c#d"));
template <class T> struct Ty : testing::Test {};
using Types = testing::Types<int, float>;
TYPED_TEST_SUITE(Ty, Types);
TYPED_TEST(Ty, W) {}
"""

CTEST_NAMES = ["add", "add.more", "addxmore", "a b", "P/V[1]", "c++ (é)", "a|b", "x$"]


def play_bins(project, profile, listing, run, count=3):
    """Runs all bins through the runner. Gives what each ran, and the ranking that their results lead to."""
    session = project.start()
    ran = []
    for number in range(1, count + 1):
        chosen = project.subset(session, "--bin", f"{number}/{count}", profile=profile, stdin=listing)
        project.write({"subset.txt": "\n".join(chosen["tests"])})
        project.shell(run)
        ran.append(cases_that_ran(project.root / "report.xml"))
        summary = project.record_report(session, "report.xml", profile=profile)
        assert summary["unmatched"] == 0 and summary["cases"] == chosen["bin"]["tests"]
    project.commit()
    ranking = project.ranking(project.subset(project.start(), profile=profile, stdin=listing))
    assert not any(test["is_new"] or test["reason"] == "holds no tests" for test in ranking.values())
    return ran


def same_bin(project, profile, listing, lines):
    """The size of the first of many bins, which gets the longest group."""
    options = ("--bin", "1/30", "--same-bin", project.file("\n".join(lines)))
    return project.subset(project.start(suite="grouped"), *options, profile=profile, stdin=listing)["bin"]["tests"]


def run_nothing(project, profile, listing, run):
    empty = project.subset(project.start(), "--bin", "99/99", profile=profile, stdin=listing)
    project.write({"subset.txt": "\n".join(empty["tests"])})
    project.shell(run)
    return cases_that_ran(project.root / "report.xml")


@pytest.mark.parametrize("family", ["xunit2", "xunit1"])
def test_pytest(project, family):
    project.commit(PYTEST_FILES)
    listing = project.shell("pytest --collect-only -q").stdout
    run = f"xargs -d '\\n' -a subset.txt pytest -o junit_family={family} --junitxml=report.xml"
    ran = sum(play_bins(project, "pytest", listing, run), [])
    assert len(ran) == len(set(ran)) == 11
    assert same_bin(project, "pytest", listing, ["tests/sub.dir/test_d.py", "tests/test_a.py::TestOuter"]) == 5
    assert run_nothing(project, "pytest", listing, run) == []


def test_pytest_collects_by_itself_below_its_rootdir(project):
    project.commit(PYTEST_FILES)
    session = project.start()
    ids = project.subset(session, "sub.dir", profile="pytest", cwd="tests")["tests"]
    assert sorted(ids) == [f"sub.dir/test_d.py::test_{name}" for name in ("add", "add_more", "é")]
    project.call("pytest", *ids, "--junitxml=report.xml", cwd="tests")
    assert project.record_report(session, "report.xml", profile="pytest", cwd="tests")["unmatched"] == 0


def test_pytest_never_hides_a_file_that_does_not_import(project):
    project.commit(PYTEST_FILES)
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
    project.commit(PYTEST_FILES)
    session = project.start()
    for flags in ("", "-qq"):
        listing = project.shell(f"pytest --collect-only {flags}").stdout
        assert "--collect-only -q" in project.refusal("subset", "pytest", "--session", session, stdin=listing)


def test_googletest(project):
    project.commit({"add_test.cc": GOOGLETEST_SOURCE})
    project.shell("g++ add_test.cc -lgtest -lgtest_main -o tests")
    listing = project.shell("./tests --gtest_list_tests").stdout
    run = './tests --gtest_filter="$(cat subset.txt)" --gtest_output=xml:report.xml'
    ran = sum(play_bins(project, "googletest", listing, run), [])
    assert len(ran) == len(set(ran)) == 7
    assert same_bin(project, "googletest", listing, ["Add.One", "I/P.*"]) == 3
    assert run_nothing(project, "googletest", listing, run) == []

    project.commit({"add_test.cc": GOOGLETEST_SOURCE + "// edited"})
    ranking = project.ranking(project.subset(project.start(), profile="googletest", stdin=listing))
    assert ranking["class=Add#testcase=One"]["reason"] == "its own file changed"


def with_ctest(project, tests):
    project.write(
        {"CTestTestfile.cmake": "".join(f"add_test([=[{name}]=] {command})\n" for name, command in tests.items())}
    )
    return project.shell("ctest --show-only=json-v1").stdout


def test_ctest(project):
    listing = with_ctest(project, dict.fromkeys(CTEST_NAMES, "true"))
    run = 'ctest -R "$(cat subset.txt)" --output-junit report.xml'
    assert sorted(name for ran in play_bins(project, "ctest", listing, run) for _, name in ran) == sorted(CTEST_NAMES)
    assert same_bin(project, "ctest", listing, ["a b", "add"]) == 2
    assert run_nothing(project, "ctest", listing, run) == []


def test_ctest_reports_of_both_kinds_count_a_missing_program_as_failed(project):
    with_ctest(project, {"good": "echo hello", "bad": "false", "lost": "no-such-program"})
    session = project.start()
    project.write({"DartConfiguration.tcl": ""})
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
    project.commit(PYTEST_FILES)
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
