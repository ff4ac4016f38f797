"""Small reports of each format, written for what the formats' readers can get wrong."""

import json

import pytest


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def go(action, test=None):
    return {"Action": action, "Package": "m/p"} | ({"Test": test} if test else {})


def phase(name, when, outcome):
    return {"$report_type": "TestReport", "nodeid": f"a.py::{name}", "when": when, "outcome": outcome}


def dart(number, result, **more):
    test = {"id": number, "name": f"t{number}", "suiteID": 0}
    done = {"type": "testDone", "time": 1000 * number + 500, "testID": number, "result": result}
    return {"type": "testStart", "time": 1000 * number, "test": test}, done | more


def step(status):
    return {"steps": [{"result": {"status": status}}]}


T = "Assembly=T.dll#TestSuite=N#TestSuite=C#"
# The profile, the report, and each case's path and verdict.
REPORTS = {
    "nunit2": (
        "nunit",
        """<test-results><test-suite type="Assembly" name="C:\\bin\\T.dll"><results>
        <test-case name='N.C.P("a.b")' executed="True" result="Error" time="0,5"/>
        <test-case name="N.C.Off" executed="False" result="Ignored"/></results></test-suite></test-results>""",
        [(T + 'ParameterizedMethod=P#TestCase=P("a.b")', "F"), (T + "TestCase=Off", "S")],
    ),
    "nunit3": (
        "dotnet",
        """<test-run><test-suite type="Assembly" name="T.dll" result="Failed">
        <test-case name="v1.5" fullname="N.C.v1.5" result="Warning"/>
        <test-case name="I" fullname="N.C.I" result="Inconclusive"/></test-suite></test-run>""",
        [(T + "TestCase=v1.5", "P"), (T + "TestCase=I", "S"), ("Assembly=T.dll", "F")],
    ),
    "trx": (
        "dotnet",
        """<TestRun xmlns="x"><Results><UnitTestResult testId="1" outcome="Timeout"><InnerResults>
        <UnitTestResult testId="1" outcome="Passed"/></InnerResults></UnitTestResult></Results><TestDefinitions>
        <UnitTest id="1"><TestMethod codeBase="/b/T.dll" className="N.C, T, Version=1" name="M"/></UnitTest>
        </TestDefinitions></TestRun>""",
        [(T + "TestCase=M", "F")],
    ),
    "xunit": (
        "dotnet",
        """<assemblies><assembly name="T.dll"><errors><error/></errors><collection>
        <test name="N.C.M(x: 1.5)" type="N.C" method="M" result="Pass"/></collection></assembly></assemblies>""",
        [("Assembly=T.dll", "F"), (T + "TestCase=M", "P")],
    ),
    "robot": (
        "robot",
        """<robot><suite name="All"><suite name="A"><test name="t"><status status="PASS"/></test>
        <kw type="TEARDOWN"><status status="FAIL"/></kw></suite><test name="s"><status status="SKIP"/></test>
        </suite><statistics><suite/></statistics></robot>""",
        [("class=A#testcase=t", "F"), ("class=All#testcase=s", "S")],
    ),
    "cts": (
        "cts",
        """<Result><Module name="M" abi="x86" runtime="9"><TestCase name="C"><Test name="a" result="fail"/>
        <Test name="b" result="ASSUMPTION_FAILURE"/></TestCase></Module></Result>""",
        [("Module=M#TestCase=C#Test=a", "F"), ("Module=M#TestCase=C#Test=b", "S")],
    ),
    "cucumber": (
        "cucumber",
        json.dumps(
            [
                {
                    "uri": "file:a%20b.feature",
                    "name": "F",
                    "elements": [
                        {"type": "background"} | step("failed"),
                        {"name": "x"} | step("skipped"),
                        {"name": "y"} | step("pending"),
                    ],
                }
            ]
        ),
        [("file=a b.feature#class=F#testcase=x", "F"), ("file=a b.feature#class=F#testcase=y", "S")],
    ),
    "flutter": (
        "flutter",
        "Resolving dependencies...\n"
        + lines(
            {"type": "suite", "time": 0, "suite": {"id": 0, "path": "a_test.dart"}},
            *dart(1, "success", hidden=True),
            *dart(2, "failure"),
            {"type": "done", "time": 9},
        ),
        [("file=a_test.dart#testcase=t2", "F")],
    ),
    "go": (
        "go-test",
        lines(go("run", "TestA"), go("pass", "TestA/x/y"), go("fail")),
        [("class=m/p#testcase=TestA", "F"), ("class=m/p#testcase=TestA#subtest=x/y", "P")],
    ),
    "pytest": (
        "pytest",
        lines(phase("t", "call", "passed"), phase("t", "teardown", "failed"), {"$report_type": "SessionFinish"}),
        [("file=a.py#class=a#testcase=t", "F")],
    ),
    "jasmine": (
        "jasmine",
        json.dumps({"suite1": {"filename": "./a.js", "specs": [{"fullName": "t", "status": "failed"}]}, "suite2": {}}),
        [("file=a.js#testcase=t", "F")],
    ),
    "karma": (
        "karma",
        json.dumps({"result": {"1": [{"suite": ["a.spec.ts"], "description": "t", "success": False}]}}),
        [("file=a.spec.ts#testcase=t", "F")],
    ),
    "jest": (
        "jest",
        json.dumps({"testResults": [{"name": "a.js", "status": "failed", "assertionResults": []}]}),
        [("file=a.js", "F")],
    ),
    "mocha": (
        "mocha",
        json.dumps({"stats": {}, "passes": [], "failures": [{"file": "a.js", "fullTitle": "t"}]}),
        [("file=a.js#testcase=t", "F")],
    ),
    "rspec": (
        "rspec",
        json.dumps(
            {
                "summary": {},
                "examples": [
                    {"id": "./a_spec.rb[1:1]", "file_path": "./shared.rb", "full_description": "t", "status": "pending"}
                ],
            }
        ),
        [("file=a_spec.rb#testcase=t", "S")],
    ),
    "playwright": (
        "playwright",
        json.dumps(
            {
                "config": {"rootDir": "/app/e2e", "configFile": "/app/p.config.ts"},
                "suites": [
                    {
                        "file": "a.ts",
                        "suites": [
                            {
                                "title": "g",
                                "specs": [
                                    {
                                        "title": "t",
                                        "tests": [
                                            {
                                                "status": "flaky",
                                                "expectedStatus": "passed",
                                                "results": [{"status": "timedOut"}, {"status": "passed"}],
                                            }
                                        ],
                                    }
                                ],
                            }
                        ],
                    }
                ],
            }
        ),
        [("file=e2e/a.ts#testcase=g › t", "R"), ("file=e2e/a.ts#testcase=g › t", "P")],
    ),
}


def cases_of(project, profile, *reports):
    project.record_report(project.start(), *map(project.file, reports), profile=profile)
    return [case for report in project.exported()[-1]["smart_tests"]["reports"] for case in report["cases"]]


@pytest.mark.parametrize("name", REPORTS)
def test_a_format_is_told_from_its_content_however_it_is_saved(project, name):
    profile, text, expected = REPORTS[name]
    clean = cases_of(project, profile, text)
    assert [(case[0], case[2]) for case in clean] == expected
    for encoding in ("utf-16", "utf-8-sig"):
        assert cases_of(project, profile, f"\n{text}\n".replace("\n", "\r\n").encode(encoding)) == clean


@pytest.mark.parametrize("name", REPORTS)
def test_a_truncated_report_is_refused_with_its_line(project, name):
    profile, text, _ = REPORTS[name]
    # A Dart log that lacks only its last line is recorded.
    shorter = "" if name == "flutter" else text.rstrip().rpartition("\n")[0]
    for cut in {text.rstrip()[:-5], shorter} - {""}:
        session = project.start()
        report = project.file(cut)
        summary = project.record_report(session, report, profile=profile, code=1)
        assert summary["cases"] == 0 and ("line " in summary["errors"][0] or f"{report}: " not in summary["errors"][0])


def test_a_flutter_test_is_timed_from_its_own_start(project):
    assert cases_of(project, *REPORTS["flutter"][:2])[0][1] == 0.5


def test_a_pass_in_one_module_or_browser_is_no_retry_of_a_failure_in_another(project):
    session = project.start()
    case = (
        '<testsuite name="a.spec.ts" hostname="%s"><testcase classname="a.ATest%s" name="t">%s</testcase></testsuite>'
    )
    project.write({"x/target/surefire-reports/TEST-1.xml": case % ("x", "", "<failure/>")})
    project.write({"y/target/surefire-reports/TEST-1.xml": case % ("y", "", "")})
    project.write({"x/target/surefire-reports/TEST-2.xml": case % ("z", "$Inner", "")})
    project.record_report(session, "**/TEST-*.xml", profile="maven")
    project.record_report(project.start(), "**/TEST-*.xml", "--allow-test-before-build", profile="playwright")
    assert [[test[2] for test in line["tests"]] for line in project.exported()] == [["F"], ["F"]]


def test_a_report_without_files_is_matched_by_its_titles(project):
    project.commit(
        {"a.test.js": "describe('Cart', () => it(\"adds\", f))", "b.test.js": "describe('Tax', it('adds', f))"}
    )
    report = '<testsuite name="Tax"><testcase classname="Tax adds" name="Tax adds"/></testsuite>'
    assert cases_of(project, "jest", report)[0][0] == "file=b.test.js#class=Tax adds#testcase=Tax adds"
    assert cases_of(project, "jest", report.replace("Tax", "Other"))[0][0] == "class=Other adds#testcase=Other adds"
