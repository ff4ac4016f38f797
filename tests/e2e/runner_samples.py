"""Small suites whose ids have spaces, brackets, dots and non-ASCII, and are prefixes of each other."""

from runner_kit import Sample, as_json

EACH_LINE = "xargs -r -d '\\n' -a subset.txt"
JS_NAMES = ["src/a.test.js", "lib/src/a.test.js", "src/aa.test.js", "src/[id]/é +.test.js"]


def js_files(header="", names=JS_NAMES, test="test"):
    body = "%s\ndescribe('group %d', () => { %s('adds (é) [1]', () => {}); });\n"
    return {name: body % (header, number, test) for number, name in enumerate(names)} | {"package.json": "{}"}


def java(package, name, body="@Test void add() {}", kind="class", junit="org.junit.jupiter.api.*"):
    text = f"package {package};\nimport {junit};\n// class Comment {{\n{kind} {name} {{ {body} }}\n"
    return {f"src/test/java/{package.replace('.', '/')}/{name.split()[0]}.java": text}


JAVA = java("a", "FooTest", "@Test void add() {} @Nested class In { @Test void add() {} }")
JAVA |= java("b.a", "FooTest") | java("a", "BaseTest", kind="abstract class")
JAVA |= java("a", "FooTestéTest extends BaseTest", "")

PLUGINS = {"resources": "3.3.0", "compiler": "3.10.1", "surefire": "2.22.3"}
PLUGIN = "<plugin><artifactId>maven-%s-plugin</artifactId><version>%s</version></plugin>"
POM = f"""<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-engine</artifactId>
<version>debian</version></dependency></dependencies><build><plugins>
{"".join(PLUGIN % each for each in PLUGINS.items())}
</plugins></build></project>"""
MVN = "mvn -o -q -Dmaven.repo.local=$HOME/maven test"

GRADLE = """plugins { id 'java' }
dependencies {
  testImplementation fileTree('/usr/share/java') {
    include(['jupiter-api', 'jupiter-engine', 'platform-commons', 'platform-engine', 'platform-launcher']
            .collect { "junit-${it}.jar" } + ['opentest4j.jar', 'apiguardian-api.jar', 'opentest4j-reporting-*'])
  }
}
test { useJUnitPlatform() }
"""

ANT = """<project default="test"><path id="all"><pathelement location="classes"/>
<fileset dir="/usr/share/java" includes="junit4.jar,hamcrest.jar"/></path><target name="test">
<mkdir dir="classes"/><mkdir dir="reports"/><javac srcdir="src/test/java" destdir="classes" classpathref="all"/>
<junit><classpath refid="all"/><formatter type="xml"/><batchtest todir="reports">
<fileset dir="src/test/java" includesfile="subset.txt"/></batchtest></junit>
<junitreport todir="reports"><fileset dir="reports" includes="TEST-*.xml"/></junitreport></target></project>"""
JUNIT4 = {"body": "@Test public void add() {}", "kind": "public class", "junit": "org.junit.*"}

GO_TEST = 'package %s\nimport "testing"\nfunc TestAdd(t *testing.T) { t.Run("a b/[1]", func(*testing.T) {}) }\n%s'
GO = {
    "go.mod": "module example.com/m\n",
    "a/util/a_test.go": GO_TEST % ("util", "func TestAddMore(*testing.T) {}\nfunc BenchmarkAdd(*testing.B) {}\n"),
    "b/util/b_test.go": GO_TEST % ("util", "func TestÉ(*testing.T) {}\n"),
}

PYTEST = {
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

GOOGLETEST = """
#include <gtest/gtest.h>
TEST(Add, One) {}
TEST(Add, OneMore) {}
TEST(AddMore, Oné) {}
struct P : testing::TestWithParam<const char*> {};
TEST_P(P, V) {}
INSTANTIATE_TEST_SUITE_P(I, P, testing::Values("a. b", "c#d"));
template <class T> struct Ty : testing::Test {};
using Types = testing::Types<int, float>;
TYPED_TEST_SUITE(Ty, Types);
TYPED_TEST(Ty, W) {}
"""

CTEST_NAMES = ["add", "add.more", "addxmore", "a b", "P/V[1]", "c++ (é)", "a|b", "x$"]
ODD_STEMS = ["a", "aa", "sub.dir/a", "é b-[1]"]
FEATURES = {f"features/{s}.feature": f"Feature: Eat. {s}\n Scenario: one\n  Given ok\n" for s in ODD_STEMS}
RSPEC = "require_relative '%sshared'\nRSpec.describe('é [%d]') { it_behaves_like 'shared' }\n"
MINITEST = "require './test/helper'\nclass N%dTest < Minitest::Test\n  def test_é; end\nend\n"
MINITEST_HELPER = """require 'minitest/autorun'
require 'minitest/reporters'
Minitest::Reporters.use! Minitest::Reporters::JUnitReporter.new('reports')
"""
PHP = """<?php namespace %s;
class %s extends \\PHPUnit\\Framework\\TestCase {
  /** @testWith ["a b"]
  */
  public function testP($x) { $this->assertTrue(true); }
}"""
CSHARP = """using NUnit.Framework;
namespace N.é { public class T { [Test] public void Add() {} [Test] public void AddMore() {}
  [TestCase("a. b"), TestCase("[1]")] public void P(string x) {} } }"""

CHEAP = [
    Sample(
        "pytest",
        PYTEST,
        11,
        11,
        "pytest --collect-only -q | $SUBSET",
        f"{EACH_LINE} pytest --junitxml=report.xml",
        command="pytest tests",
    ),
    Sample(
        "googletest",
        {"add_test.cc": GOOGLETEST},
        7,
        7,
        "./tests --gtest_list_tests | $SUBSET",
        './tests --gtest_filter="$(cat subset.txt)" --gtest_output=xml:report.xml',
        prepare="g++ add_test.cc -lgtest -lgtest_main -o tests",
        command="./tests",
    ),
    Sample(
        "ctest",
        {"CTestTestfile.cmake": "".join(f"add_test([=[{name}]=] true)\n" for name in CTEST_NAMES)},
        8,
        8,
        "ctest --show-only=json-v1 | $SUBSET",
        'ctest -R "$(cat subset.txt)" --output-junit report.xml',
        command="ctest",
    ),
    Sample(
        "unittest",
        {"t/base.py": "class Shared:\n    def test_é(self): pass\n", "t/__init__.py": ""}
        | {
            f"t/test_{stem}.py": "import unittest, t.base\nclass T(t.base.Shared, unittest.TestCase): pass\n"
            for stem in ("a", "aa", "é b")
        },
        3,
        3,
        "$SUBSET t",
        f"{EACH_LINE} python3 -m xmlrunner -o reports",
        "reports",
    ),
    Sample(
        "rspec",
        {"spec/shared.rb": "RSpec.shared_examples('shared') { it { expect(1).to eq 1 } }\n"}
        | {f"spec/{s}_spec.rb": RSPEC % ("../" * s.count("/"), n) for n, s in enumerate(["a", "aa", "x.y/é b"])},
        3,
        3,
        "$SUBSET spec",
        f"{EACH_LINE} rspec -r rspec_junit_formatter -f RspecJunitFormatter -o report.xml",
        command="rspec spec",
    ),
    Sample(
        "minitest",
        {"test/helper.rb": MINITEST_HELPER} | {f"test/{s}_test.rb": MINITEST % n for n, s in enumerate(ODD_STEMS)},
        4,
        4,
        "$SUBSET test",
        f"{EACH_LINE} ruby -e 'ARGV.each {{ |f| require \"./#{{f}}\" }}'",
        "reports",
    ),
    Sample(
        "behave",
        FEATURES | {"features/steps/s.py": "from behave import given\ngiven('ok')(lambda context: 0)\n"},
        4,
        4,
        "$SUBSET features",
        'behave -i "$(cat subset.txt)" --junit --junit-directory reports',
        "reports",
    ),
    Sample(
        "prove",
        {f"t/{stem}.t": "print qq(1..2\\nok 1 - same\\nok 2\\n);\n" for stem in ODD_STEMS},
        4,
        8,
        "$SUBSET t",
        "JUNIT_OUTPUT_FILE=report.xml prove --harness TAP::Harness::JUnit - < subset.txt",
    ),
]

SLOW = [
    Sample(
        "jest",
        js_files(),
        4,
        4,
        "jest --listTests | $SUBSET",
        f"JEST_JUNIT_OUTPUT_NAME=report.xml {EACH_LINE} jest --reporters=jest-junit --testLocationInResults",
        command="jest src",
    ),
    Sample(
        "vitest",
        js_files("import {describe, test} from 'vitest';"),
        4,
        4,
        "vitest list --filesOnly | $SUBSET",
        f"{EACH_LINE} vitest run --reporter=junit --outputFile=report.xml",
        command="vitest run .",
    ),
    Sample(
        "playwright",
        js_files(
            "const {test} = require('@playwright/test'); const {describe} = test;", [f"e2e/{name}" for name in JS_NAMES]
        )
        | {"playwright.config.js": "module.exports = {testDir: 'e2e', projects: [{name: 'x'}, {name: 'y'}]}"},
        4,
        8,
        "find e2e -name '*.js' | $SUBSET",
        f"PLAYWRIGHT_JUNIT_OUTPUT_FILE=report.xml {EACH_LINE} playwright test --reporter=junit",
        command="playwright test e2e",
    ),
    Sample(
        "node-test",
        js_files("const {describe, test} = require('node:test');"),
        4,
        4,
        "$SUBSET src lib",
        f"{EACH_LINE} node --test --test-reporter=junit --test-reporter-destination=report.xml",
        command="node --test",
        can_run_nothing=False,
    ),
    Sample("mocha", js_files(test="it"), 4, 4, "$SUBSET src lib", f"{EACH_LINE} mocha -R xunit -O output=report.xml"),
    Sample(
        "jasmine",
        js_files(test="it")
        | {
            "jasmine.json": as_json(helpers=["helper.js"]),
            "helper.js": "jasmine.getEnv().addReporter(new (require('jasmine-json-test-reporter'))"
            "({file: 'report.json'}))",
        },
        4,
        4,
        "find src lib -name '*.js' | $SUBSET",
        f"{EACH_LINE} jasmine --config=jasmine.json",
        "report.json",
    ),
    Sample(
        "go-test",
        GO,
        4,
        6,
        "go test -list . ./... | $SUBSET --by-package",
        "xargs -r -L 1 -a subset.txt go test -json > report.json",
        "report.json",
        command="go test -count 1 ./...",
        env={"GOPROXY": "off", "CGO_ENABLED": "0"},
    ),
    Sample(
        "maven",
        JAVA | {"pom.xml": POM},
        3,
        4,
        "$SUBSET src/test/java",
        f"{MVN} -Dsurefire.includesFile=subset.txt; mv target/surefire-reports reports",
        "reports",
        prepare="cp -rL /usr/share/maven-repo ~/maven 2> /dev/null || true",
        command=MVN,
    ),
    Sample(
        "gradle",
        JAVA
        | java("a", "Checks")
        | {"build.gradle": GRADLE, "settings.gradle": "", "gradle.properties": "org.gradle.daemon.idletimeout=20000"},
        4,
        5,
        "$SUBSET src/test/java",
        "gradle --offline test $(cat subset.txt) && cp -r build/test-results reports" " && rm -r build/test-results",
        "reports",
        command="gradle --offline test",
    ),
    Sample(
        "ant",
        java("a", "FooTest", **JUNIT4)
        | java("b.a", "FooTest", **JUNIT4)
        | java("a", "TestFoo", **JUNIT4)
        | {"build.xml": ANT},
        3,
        3,
        "$SUBSET src/test/java",
        "ant -q",
        "reports",
    ),
    Sample(
        "cucumber",
        FEATURES | {"features/steps/s.rb": "Given(/ok/) {}\n"},
        4,
        4,
        "$SUBSET features",
        f"{EACH_LINE} cucumber -r features -f junit -o reports",
        "reports",
    ),
    Sample(
        "phpunit",
        {
            f"tests/{space}/{name}.php": PHP % (space.replace("/", "\\"), name)
            for space, name in (("A", "FooTest"), ("B/A", "FooTest"), ("A", "FooTestéTest"))
        },
        3,
        3,
        "phpunit --list-tests tests | $SUBSET",
        'phpunit --filter "$(cat subset.txt)" --log-junit report.xml tests',
    ),
    Sample(
        "nunit",
        {"T.cs": CSHARP},
        4,
        4,
        "$SUBSET all.xml",
        "nunit-console T.dll -runlist=subset.txt -result=report.xml",
        prepare="cp -L /usr/lib/cli/nunit.framework-*/nunit.framework.dll .;"
        "mcs -t:library -r:nunit.framework.dll T.cs; nunit-console T.dll -result=all.xml",
    ),
    Sample(
        "nextest",
        {
            "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
            ".config/nextest.toml": '[profile.default.junit]\npath = "report.xml"\n',
            "src/lib.rs": "#[test] fn add() {}\n#[test] fn add_more() {}\nmod é { #[test] fn add() {} }\n",
            "tests/other.rs": "#[test] fn add() {}\n",
        },
        4,
        4,
        "cargo nextest list --offline | $SUBSET",
        'cargo nextest run --offline --no-tests=pass -E "$(cat subset.txt)"; mv target/nextest/default/report.xml .',
    ),
]
