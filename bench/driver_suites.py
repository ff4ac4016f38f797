"""A suite of trivial cases for each built-in driver. Each test file uses a source file of its own."""

from dataclasses import dataclass
from typing import Callable

Files = dict[str, str]


@dataclass
class Suite:
    profile: str
    command: str
    groups: int  # Files, packages or classes.
    cases_each: int
    tests: Callable[[int, int], Files]  # From the two numbers above.
    source: Callable[[int, int], Files]  # The source file of a group, in the given version.
    prepare: str = "true"


def lines(pattern: str, count: int) -> str:
    return "".join(pattern.replace("#", str(n)) + "\n" for n in range(count))


def pytest_tests(groups: int, cases: int) -> Files:
    body = lines("def test_#(): assert value() >= 0", cases)
    files = {f"tests/test_part{n}.py": f"from shop.part{n} import value\n{body}" for n in range(groups)}
    return files | {"shop/__init__.py": "", "pytest.ini": "[pytest]\ntestpaths = tests\n"}


def python_source(group: int, version: int) -> Files:
    return {f"shop/part{group}.py": f"def value(): return {version}\n"}


def javascript_tests(header: str, test: str = "test") -> Callable[[int, int], Files]:
    def make(groups: int, cases: int) -> Files:
        body = lines(test + "('case #', () => { part.value(); });", cases)
        use = "import part from '%s';" if header.startswith("import") else "const part = require('%s');"
        files = {f"test/part{n}.test.js": f"{header}\n{use % f'../src/part{n}.js'}\n{body}" for n in range(groups)}
        return files | {"package.json": "{}"}

    return make


def javascript_source(group: int, version: int) -> Files:
    return {f"src/part{group}.js": f"exports.value = () => {version};\n"}


def rspec_tests(groups: int, cases: int) -> Files:
    body = lines("  it('case #') { expect(described_class.value).to be >= 0 }", cases)
    return {
        f"spec/part{n}_spec.rb": f"require 'part{n}'\nRSpec.describe Part{n} do\n{body}end\n" for n in range(groups)
    }


def ruby_source(group: int, version: int) -> Files:
    return {f"lib/part{group}.rb": f"module Part{group}\n  def self.value\n    {version}\n  end\nend\n"}


def go_tests(groups: int, cases: int) -> Files:
    body = lines("func TestCase#(t *testing.T) { Value() }", cases)
    files = {f"part{n}/part_test.go": f'package part{n}\nimport "testing"\n{body}' for n in range(groups)}
    return files | {"go.mod": "module example.com/shop\n"}


def go_source(group: int, version: int) -> Files:
    return {f"part{group}/part.go": f"package part{group}\nfunc Value() int {{ return {version} }}\n"}


# So many TEST macros would take minutes to compile, so the cases are registered as the program starts.
GOOGLETEST = """#include <gtest/gtest.h>
struct Case : testing::Test { void TestBody() override { EXPECT_GE(1, 0); } };
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (int part = 0; part < %d; ++part)
    for (int n = 0; n < %d; ++n)
      testing::RegisterTest(("Part" + std::to_string(part)).c_str(), ("Case" + std::to_string(n)).c_str(), nullptr,
                            nullptr, __FILE__, __LINE__, []() -> testing::Test* { return new Case; });
  return RUN_ALL_TESTS();
}
"""


def googletest_tests(groups: int, cases: int) -> Files:
    return {"parts_test.cc": GOOGLETEST % (groups, cases)}


def ctest_tests(groups: int, cases: int) -> Files:
    return {"CTestTestfile.cmake": "".join(lines(f"add_test(part{n}.case# /bin/true)", cases) for n in range(groups))}


def c_source(group: int, version: int) -> Files:
    return {f"src/part{group}.cc": f"int value{group}() {{ return {version}; }}\n"}


# Both builds take their libraries from Debian's packages, so they need no network.
PLUGINS = {"resources": "3.3.0", "compiler": "3.10.1", "surefire": "2.22.3"}
PLUGIN = "<plugin><artifactId>maven-%s-plugin</artifactId><version>%s</version></plugin>"
POM = f"""<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-engine</artifactId>
<version>debian</version></dependency></dependencies>
<build><plugins>{"".join(PLUGIN % each for each in PLUGINS.items())}</plugins></build></project>"""
GRADLE = """plugins { id 'java' }
dependencies {
  testImplementation fileTree('/usr/share/java') {
    include(['jupiter-api', 'jupiter-engine', 'platform-commons', 'platform-engine', 'platform-launcher']
            .collect { "junit-${it}.jar" } + ['opentest4j.jar', 'apiguardian-api.jar', 'opentest4j-reporting-*'])
  }
}
test { useJUnitPlatform() }
"""


def java_tests(build: Files) -> Callable[[int, int], Files]:
    def make(groups: int, cases: int) -> Files:
        return build | {
            f"src/test/java/shop/Part{n}Test.java": "package shop;\nimport org.junit.jupiter.api.Test;\n"
            f"class Part{n}Test {{\n{lines(f'@Test void case#() {{ Part{n}.value(); }}', cases)}}}\n"
            for n in range(groups)
        }

    return make


def java_source(group: int, version: int) -> Files:
    text = f"package shop;\nclass Part{group} {{ static int value() {{ return {version}; }} }}\n"
    return {f"src/main/java/shop/Part{group}.java": text}


def javascript(profile: str, command: str, files: int, header: str = "", test: str = "test") -> Suite:
    return Suite(profile, command, files, 20, javascript_tests(header, test), javascript_source)


SUITES = [
    Suite("pytest", "/usr/bin/python3 -m pytest -q", 250, 20, pytest_tests, python_source),
    javascript("jest", "jest", 100),
    javascript("vitest", "vitest run", 40, "import {test} from 'vitest';"),
    javascript("mocha", "mocha", 1500, test="it"),
    javascript("node-test", "node --test", 50, "const {test} = require('node:test');"),
    javascript("playwright", "playwright test", 50, "const {test} = require('@playwright/test');"),
    Suite("rspec", "rspec", 750, 20, rspec_tests, ruby_source),
    Suite("go-test", "go test -count=1 ./...", 30, 20, go_tests, go_source),
    Suite("googletest", "./tests", 1000, 100, googletest_tests, c_source, "g++ -O1 parts_test.cc -lgtest -o tests"),
    Suite("ctest", "ctest", 50, 20, ctest_tests, c_source),
    Suite(
        "maven",
        "mvn -o -q test",
        50,
        20,
        java_tests({"pom.xml": POM}),
        java_source,
        "mkdir ~/.m2 && { cp -rL /usr/share/maven-repo ~/.m2/repository || true; }",
    ),
    Suite(
        "gradle",
        "gradle --offline --no-daemon test --rerun",
        50,
        20,
        java_tests({"build.gradle": GRADLE, "settings.gradle": ""}),
        java_source,
    ),
]
