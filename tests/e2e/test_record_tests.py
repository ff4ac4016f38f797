import csv
import time

import pytest
from harness import SHARED, junit, needs_reference_data

COUNTS = ("cases", "passed", "failed", "skipped", "flaky")

REPORT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="outer" file="é.py"><testsuite name="inner">
  <testcase name="a &amp; b" time="1,5"><system-out>\x1b[31mred&#27;[0m</system-out></testcase>
  <testcase name="bad"><failure message="why"/><system-err><![CDATA[\x1b[1mlog]]></system-err></testcase>
  <testcase name="off" status="notrun"/>
  <testcase name="shaky"><flakyFailure message="once"/></testcase>
</testsuite></testsuite><testsuite name="Unloadable"><error message="no class"/></testsuite></testsuites>
"""


def results(project):
    return [test for line in project.exported() for test in line["tests"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_junit_as_runners_and_shells_write_it(project, encoding):
    text = REPORT.replace("UTF-8", "ISO-8859-1") if encoding == "latin-1" else REPORT
    project.commit({"smart-tests.toml": 'keep_output = "all"'})
    session = project.start()
    summary = project.record_report(session, project.file(text.replace("\n", "\r\n").encode(encoding)))
    assert [summary[key] for key in COUNTS] == [5, 2, 2, 1, 1] and summary["seconds"] == 1.5
    first, second = project.exported()[0]["smart_tests"]["reports"][0]["cases"][:2]
    assert first[0] == "file=é.py#testsuite=inner#testcase=a %26 b" and first[4] == "red"
    assert "why" in second[5] and "log" in second[5]


def test_the_same_report_counts_once(project):
    session = project.start()
    project.record(session, ["a.py"], failed=["a.py"])
    before = project.exported()
    assert "counts once" in project.record(session, ["a.py"], failed=["a.py"])["stderr"]
    assert project.exported() == before


def test_a_broken_report_is_named_and_the_good_ones_are_kept(project):
    session = project.start()
    project.write({"out/good.xml": junit(["a.py"]), "out/cut.xml": junit(["b.py", "c.py"])[:-30]})
    summary = project.record_report(session, "out", code=1)
    assert summary["cases"] == 1 and "error: out/cut.xml:1: broken XML" in summary["stderr"]
    assert results(project) == [["a.py", 1, "P"]]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "is empty"),
        ("all passed", "neither XML nor JSON"),
        ("<html/>", "<html> is not the root"),
        ("<testsuite>" * 300, "limit of 256"),
        ("<testsuite/><testsuite><testcase name='lost'><failure/></testcase></testsuite>", "broken XML"),
        ('<!DOCTYPE t [<!ENTITY e SYSTEM "README">]><testsuite><testcase name="&e;"/></testsuite>', "entity"),
        (b"<testsuite><testcase name='caf\xe9'/></testsuite>", "broken XML"),
        ('{"testCases": [{"testPath": "file=a", "status": "OK"}]}', 'test case 1: "status"'),
        ('{"testCases": [{"testPath": "file=a", "status": "TEST_PASSED", "duration": -1}]}', '"duration"'),
        ('{"a":' * 1000, "limit of 200"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_report_is_refused_in_one_line(project, content, cause):
    session = project.start()
    report = project.file(content)
    (error,) = project.record_report(session, report, code=1)["errors"]
    assert error.startswith(str(report)) and cause in error and results(project) == []


def test_a_folder_gives_its_reports_at_any_depth_and_nothing_else(project):
    session = project.start()
    raw = (
        '{"testCases": [{"testPath": "file=c.py", "status": "test_failed", "createdAt": "2099-01-01 06:00:00 +0000"}]}'
    )
    reports = {"a.xml": junit(["a.py"]), "a.json": raw, "deep/b.xml": junit(["b.py"]), "deep/c.json": raw}
    others = {"coverage.xml": "<coverage/>", "deep/coverage-final.json": '{"a.js": {}}'}
    project.write({f"one/out/{name}": text for name, text in (reports | others).items()})
    summary = project.record_report(session, "*/out")
    assert (summary["cases"], summary["failed"]) == (3, 1) and "Passed over one/out/coverage.xml" in summary["stderr"]
    assert "not the root of a test report" in project.record_report(session, "one/out/coverage.xml", code=1)["stderr"]


def test_a_json_report_past_the_limit_is_refused(project):
    session, report = project.start().strip(), project.file('{"testCases": [', ".json")
    with report.open("r+") as sparse:
        sparse.truncate(2**30 + 1)
    done = project.shell(f"smart-tests record tests raw --session {session} {report}", code=1)
    assert "limit of 1 GiB" in done.stderr


def test_a_dart_log_without_its_closing_event_is_recorded_and_incomplete(project):
    session = project.start()
    log = '{"type":"testStart","time":1,"test":{"id":1,"name":"adds"}}\n'
    project.record_report(session, project.file(log, ".json"), code=1)
    session = project.start()
    log += '{"type":"testDone","time":2,"testID":1,"result":"success"}\n'
    assert project.record_report(session, project.file(log, ".json"))["passed"] == 1
    assert project.verdict("--session", session)["verdict"] == "incomplete"


def test_files_folders_and_globs(project):
    session = project.start()
    project.write({name: junit([name]) for name in ("a/1.xml", "a/deep/2.xml", "b/3.xml", "b/[4].xml")})
    summary = project.record_report(session, "a/**/*.xml", "b", "b/[4].xml", "none/*.xml")
    assert summary["cases"] == 4 and "none/*.xml: no report found" in summary["stderr"]
    assert "missing.xml" in project.record_report(session, "missing.xml", code=1)["errors"][0]


def test_a_report_from_before_the_build_is_skipped(project):
    report = project.file(junit(["a.py"]))
    time.sleep(0.05)
    session = project.start()
    assert project.record_report(session, report)["stale_reports"] == [str(report)] and results(project) == []
    assert project.record_report(session, report, "--allow-test-before-build")["cases"] == 1
    past = project.start(build_options=("--timestamp", "2020-01-01"))
    assert project.record_report(past, report)["cases"] == 1


def test_results_that_match_no_candidate_are_pointed_out(suite):
    session = suite.start()
    suite.subset(session)
    summary = suite.record(session, ["elsewhere/test_q.py", f"/other/checkout/{suite.tests[0]}", f"./{suite.tests[1]}"])
    assert summary["unmatched"] == 1 and "elsewhere/test_q.py" in summary["stderr"]


def test_sessions_without_a_build_are_separate_runs(project):
    for day, failed in (("2026-01-02", ["a.py"]), ("2026-01-01", [])):
        options = ("--no-build", "--test-suite", "unit", "--flavor", "os:linux", "--timestamp", f"{day}T00:00:00Z")
        session = project.run("record", "session", *options).stdout
        assert session.startswith("builds/nameless/test_sessions/") and not session.endswith("\n")
        project.record(session, ["a.py"], failed)
    assert [(line["time"], line["flavor"], line["tests"][0][2]) for line in project.exported()] == [
        (1767225600, "os=linux", "P"),
        (1767312000, "os=linux", "F"),
    ]


@needs_reference_data
def test_real_reports_give_the_right_counts(project):
    session = project.start()
    with open(SHARED / "reports/expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        refused = row["cases"] == "refuse"
        report = SHARED / "reports" / row["file"]
        summary = project.record_report(
            session, report, "--allow-test-before-build", profile=row["profile"], code=int(refused)
        )
        assert refused or [str(summary[key]) for key in COUNTS] == [row[key] for key in COUNTS], row["file"]


def test_only_a_named_case_without_a_failure_has_passed(project):
    session = project.start()
    report = project.file('<testsuite><testcase name="a" status="failed" time="0"/><testcase time="1"/></testsuite>')
    summary = project.record_report(session, report)
    assert (summary["cases"], summary["failed"]) == (1, 1) and "durations" not in summary["stderr"]


def test_a_failure_that_comes_again_after_a_pass_stands(project):
    session = project.start()
    for failed in (["a.py"], [], ["a.py"]):
        project.record(session, ["a.py"], failed)
    assert results(project) == [["a.py", 1, "F"]]
