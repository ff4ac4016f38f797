"""Profiles against samples of what their runners print and take."""

import json

import pytest


def printed(project, profile, *arguments, stdin="", suite="unit"):
    return project.subset(project.start(suite=suite), *arguments, profile=profile, stdin=stdin)["tests"]


def recorded(project, profile, report, *arguments):
    session = project.start()
    return project.run(
        "record", "tests", profile, "--session", session, "--report-paths", project.file(report), *arguments
    ).stdout.split("\n")[:-1]


ADB = "INSTRUMENTATION_STATUS: class=a.B\nINSTRUMENTATION_STATUS: test=t\n"
FILTER = "FullyQualifiedName=N.C."
DOTNET = "Test run for /b/T.dll (.NETCoreApp,Version=v8.0)\nThe following Tests are available:\n"


@pytest.mark.parametrize(
    "profile, listing, separator, expected",
    [
        ("adb", ADB + "INSTRUMENTATION_STATUS: class=a.C\r\n" + ADB, ",", ["a.B", "a.C"]),
        ("bazel", "Loading: 0\n//a/b:c/d\n//:root\n@r//p:t\n", "\n", ["//:root", "//a/b:c/d", "@r//p:t"]),
        ("codeceptjs", 'a"b.js\n\n', "\n", ['{"tests": ["a\\"b.js"]}']),
        ("cts", "Android CTS\nstarting command\nx86 M\narm64-v8a M\n", "\n", ['--include-filter "M"']),
        ("cypress", "a,b.cy.js\n[id].cy.js", ",", ["[[]id].cy.js", "a?b.cy.js"]),
        ("dotnet", DOTNET + '    N.C.M(x: 1)\n    N.C.P(1,"a")\n', "|", [FILTER + "M", FILTER + r"P\(1%2C%22a%22\)"]),
        (
            "go-test",
            "TestA\nok  \tm/a\t0.1s\nTestA\nBenchmarkB\nok  \tm/b\t0.1s\n?   \tm/c\t[no test files]",
            "|",
            ["^TestA$"],
        ),
        ("xctest", "App/CartTests\n", "\n", ["-only-testing:App/CartTests"]),
    ],
)
def test_listing_to_selectors(project, profile, listing, separator, expected):
    output = "\n".join(printed(project, profile, stdin=listing))
    assert sorted(output.split(separator)) == expected


def test_folders_lists_and_masks(project):
    project.write(dict.fromkeys(["test/a_test.dart", "test/helper.dart", "test/[id]/b_test.dart"], ""))
    project.write({"outer.txt": "@inner.txt\r\n", "inner.txt": "test\\[id]"})
    assert sorted(printed(project, "flutter", "test")) == ["test/[id]/b_test.dart", "test/a_test.dart"]
    assert printed(project, "flutter", "@outer.txt") == ["test/[id]/b_test.dart"]
    assert printed(project, "karma", "--with", "ng", stdin=" a.spec.ts ") == ["--include=a.spec.ts"]


def test_robot_names_each_test_whole_and_without_quotes(project):
    suites = "".join(
        f'<suite name="{name}"><test name="It\'s [1]"><status status="PASS"/></test></suite>' for name in "AB"
    )
    output = printed(project, "robot", project.file(f'<robot><suite name="All">{suites}</suite></robot>'))[0]
    assert sorted(output.split()) == ["-t", "-t", "All.A.It?s_?1?", "All.B.It?s_?1?"]


def test_an_exclusion_never_takes_a_selected_namesake_with_it(project):
    listing = "TestA\nok  \tm/a\t0s\nTestA\nok  \tm/b\t0s\n"
    assert printed(project, "go-test", "--bin", "1/2", "--output-exclusion-rules", stdin=listing) == ["^$"]


def test_jvm_classes_come_from_the_source(project):
    kotlin = (
        'package x.y\nabstract class BaseTest { @Test fun t() {} }\nclass A(val s: String = "class No") : BaseTest()\n'
    )
    project.commit({"src/any/Two.kt": kotlin + "class BSpec { class In }\nclass Helper\n"})
    assert sorted(printed(project, "gradle", "src", "--bare")) == ["x.y.A", "x.y.BSpec"]
    project.commit({"src/p/OuterTest.java": "package p; class OuterTest { @Nested class In {} }"})
    excluded = printed(project, "gradle", "src", "--bin", "9/9", "--output-exclusion-rules")[0]
    assert excluded.startswith("-PexcludeTests=") and "p/OuterTest.class,p/OuterTest$*.class" in excluded


def test_maven_follows_the_pom(project):
    plugin = "<project><plugin><configuration>%s</configuration>"
    plugin += "<artifactId>maven-surefire-plugin</artifactId></plugin></project>"
    lists = "<includes><include>**/*Check.java, **/*Test.java</include></includes>"
    lists += "<excludes><exclude>%regex[.*Slow.*]</exclude></excludes>"
    project.write({f"m/src/a/{name}.java": "" for name in ("ACheck", "BTest", "SlowTest", "TestC", "DIT")})
    assert sorted(printed(project, "maven", "m/src", "--exclude", "Slow")) == ["a.BTest", "a.TestC"]
    project.write({"pom.xml": plugin % lists})
    assert sorted(printed(project, "maven", "m/src")) == ["a.ACheck", "a.BTest"]
    assert printed(project, "maven", "*/src", "--failsafe") == ["a.DIT"]
    project.write(
        {
            "t/compile/x/createdFiles.lst": "a/MainTest.class",
            "t/testCompile/x/createdFiles.lst": "a/BTest.class\na/BTest$1.class",
        }
    )
    assert printed(project, "maven", "--scan-test-compile-lst") == ["a.BTest"]


def test_bazel_takes_the_logs_of_this_builds_targets(project):
    report = '<testsuites><testsuite><testcase name="t">%s</testcase></testsuite></testsuites>'
    logs = {
        "a/c/d/shard_1_of_2/test.xml": report % "<error/>",
        "a/c/d/shard_1_of_2/test.log": "why",
        "a/old/test.xml": report % "",
    }
    project.write({f"bazel-testlogs/{name}": text for name, text in logs.items()} | {"a/BUILD": ""})
    events = project.file(json.dumps({"id": {"testResult": {"label": "//a:c/d"}}}))
    project.record_report(project.start(), ".", "--build-event-json", events, profile="bazel")
    (report,) = project.exported()[0]["smart_tests"]["reports"]
    assert report["cases"] == [["package=a#target=c/d#testcase=t", None, "F", "", "why"]]


def test_reports_that_name_their_tests_in_their_own_way(project):
    project.commit({"test/user_test.rb": "class Admin::UserTest < Base", "test/base.rb": ""})
    inherited = '<testsuite name="Admin::UserTest"><testcase name="t" file="test/base.rb"/></testsuite>'
    assert recorded(project, "minitest", inherited) == ["file=test/user_test.rb#class=Admin::UserTest#testcase=t"]
    mocha = '<testsuites><testsuite name="Wurzel" file="a.cy.js"/>'
    mocha += '<testsuite name="S"><testcase name="t"/></testsuite></testsuites>'
    assert recorded(project, "cypress", mocha) == ["file=a.cy.js#testsuite=S#testcase=t"]
    dotted = '<testsuite name="T.dll"><testcase classname="N.C" name="t" file="x.kt"/></testsuite>'
    assert recorded(project, "dotnet", dotted, "--format", "junit") == [
        "Assembly=T.dll#TestSuite=N#TestSuite=C#TestCase=t"
    ]
    assert recorded(project, "xctest", dotted) == ["target=N#class=C#testcase=t"]
    assert recorded(project, "adb", dotted) == ["class=N.C#testcase=t"]


def test_dotnet_and_xctest_choose_among_earlier_results(project):
    cases = "".join(f'<testcase classname="N.{name}" name="t" time="{time}"/>' for name, time in (("A", 1), ("B", 99)))
    for profile, expected in (("dotnet", "FullyQualifiedName!=N.B.t"), ("xctest", "-skip-testing:N/B")):
        session = project.start(suite=profile)
        project.record_report(session, project.file(f'<testsuite name="T.dll">{cases}</testsuite>'), profile=profile)
        options = ("--get-tests-from-previous-sessions", "--target", "10%", "--output-exclusion-rules")
        assert printed(project, profile, *options, suite=profile) == [expected]
