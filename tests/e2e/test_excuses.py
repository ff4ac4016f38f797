"""What a quarantine or a retry excuses under `run`, and what it does not, in each runner's own idioms."""

import pytest
from runner_kit import Sample, needs_all_runners
from runner_samples import GRADLE, java

GO = {"GOPROXY": "off", "CGO_ENABLED": "0"}
# It fails the first time only.
JAVASCRIPT_FLAKE = "if (!fs.existsSync('seen')) { fs.writeFileSync('seen', ''); throw new Error('flaked'); }"
PYTEST_FLAKE = "import os\ndef test_flaky():\n    seen = os.path.exists('seen')\n    open('seen', 'w')\n    assert seen"
JEST = {"package.json": "{}", "a.test.js": f"const fs = require('fs'); test('flaky', () => {{ {JAVASCRIPT_FLAKE} }});"}
VITEST = "import fs from 'fs'; import {test} from 'vitest';"
PLAYWRIGHT = "const fs = require('fs'); const {test} = require('@playwright/test');"


def play(project, profile, command, files, quarantined=(), options="", env=None):
    Sample(profile, files, 0, 0, "", "", env=env or {}).set_up(project)
    for test in quarantined:
        project.run("quarantine", "add", test, "--reason", "flaky")
    done = project.shell(f"smart-tests run {profile} --build b {options} -- {command}", code=None)
    verdict = project.verdict("--build", "b")["verdict"]
    print(done.stdout, done.stderr)
    assert (done.returncode == 0) == (verdict == "passed")
    return verdict


def slow(*values, **options):
    return pytest.param(*values, marks=needs_all_runners, **options)


def go(body):
    return {"go.mod": "module shop\n", "a_test.go": f'package shop\nimport "testing"\n{body}'}


# Each has a flaky test, and a file that fails the run for another cause if $LEAK is set.
LEAKS = [
    pytest.param(
        "pytest",
        "pytest",
        {
            "test_a.py": PYTEST_FLAKE + "\ndef test_leaky(): os.environ['LEAKED'] = os.getenv('LEAK', '')",
            "conftest.py": "import os\ndef pytest_sessionfinish(session):\n"
            "    if os.getenv('LEAKED'): session.exitstatus = 1",
        },
        "test_a.py::test_flaky",
        id="pytest",
    ),
    slow(
        "jest",
        "jest --globalTeardown=./leaks.js",
        JEST
        | {
            "b.test.js": "test('leaky', () => { if (process.env.LEAK) require('fs').writeFileSync('leaked', ''); });",
            "leaks.js": "const fs = require('fs'); module.exports = () => {"
            " if (fs.existsSync('leaked')) { fs.unlinkSync('leaked'); process.exitCode = 1; } };",
        },
        "a.test.js",
        id="jest",
    ),
    slow(
        "vitest",
        "vitest run",
        {
            "package.json": "{}",
            "a.test.js": f"{VITEST} test('flaky', () => {{ {JAVASCRIPT_FLAKE} }});",
            "b.test.js": f"{VITEST} test('leaky', () => {{ if (process.env.LEAK) fs.writeFileSync('leaked', ''); }});",
            "vitest.config.mjs": "export default {test: {globalSetup: './leaks.mjs'}};",
            "leaks.mjs": "import fs from 'fs'; export function teardown() {"
            " if (fs.existsSync('leaked')) { fs.unlinkSync('leaked'); process.exitCode = 1; } }",
        },
        "a.test.js",
        id="vitest",
    ),
    slow(
        "playwright",
        "playwright test --retries 1 --fail-on-flaky-tests",
        {
            "package.json": "{}",
            "a.test.js": PLAYWRIGHT + "test('flaky', () => { fs.appendFileSync('seen', 'x');"
            " if (fs.statSync('seen').size < 3) throw new Error('flaked'); });",
            "b.test.js": PLAYWRIGHT
            + "test('leaky', ({}, {retry}) => { if (process.env.LEAK && !retry) throw new Error('leaked'); });",
        },
        "a.test.js",
        id="playwright",
    ),
]


@pytest.mark.parametrize("leaks", [False, True])
@pytest.mark.parametrize("excuse", ["quarantine", "retry"])
@pytest.mark.parametrize("profile, command, files, flaky", LEAKS)
def test_a_flake_hides_no_other_cause_of_the_exit_code(project, profile, command, files, flaky, excuse, leaks):
    how = {"quarantined": [flaky]} if excuse == "quarantine" else {"options": "--retries 1"}
    verdict = play(project, profile, command, files, env={"LEAK": "1"} if leaks else {}, **how)
    assert verdict == ("failed" if leaks else "passed")


@pytest.mark.parametrize(
    "leak",
    [
        "struct B : testing::Test { static void TearDownTestSuite() { ASSERT_FALSE(ran); } };"
        " TEST_F(B, b) { ran = 1; }",
        "struct E : testing::Environment { void TearDown() override { ASSERT_FALSE(ran); } };"
        " auto* e = testing::AddGlobalTestEnvironment(new E); TEST(B, b) { ran = 1; }",
    ],
)
def test_a_retry_hides_no_teardown_of_googletest(project, leak):
    flaky = 'TEST(A, a) { EXPECT_NE(mkdir("seen", 0700), 0); }'
    project.write({"a.cc": f"#include <gtest/gtest.h>\nbool ran;\n{flaky}\n{leak}"})
    project.shell("g++ a.cc -lgtest -lgtest_main -o tests")
    assert play(project, "googletest", "./tests", {"README": "built"}, options="--retries 1") == "failed"


UNITTEST = "import unittest\nclass T(unittest.TestCase):\n    def %s(self): assert False\n    def test_it(self): pass"
SUBTESTS = 'func TestA(t *testing.T) { t.Run("x", func(t *testing.T) { t.Fail() }); %s }'
SUBTEST = ["class=shop#testcase=TestA#subtest=x"]
QUARANTINES = [
    pytest.param("pytest", "pytest", {"test_a.py": UNITTEST % "setUp"}, ["test_a.py"], "failed", id="setUp"),
    pytest.param("pytest", "pytest", {"test_a.py": UNITTEST % "tearDown"}, ["test_a.py"], "failed", id="tearDown"),
    pytest.param(
        "pytest",
        "pytest",
        {"test_a.py": "import os, pytest\n@pytest.mark.parametrize('n', [os.getpid()])\ndef test_it(n): assert False"},
        ["test_a.py::test_it"],
        "passed",
        id="changing id",
    ),
    pytest.param(
        "rspec",
        "rspec",
        {"spec/a_spec.rb": "RSpec.describe('a') { it('b', :aggregate_failures) { 2.times { expect(1).to eq 2 } } }"},
        ["spec/a_spec.rb::a b"],
        "passed",
        id="aggregated failures",
    ),
    *(
        pytest.param(
            "rspec",
            "rspec",
            {"spec/a_spec.rb": f"RSpec.describe('a') {{ it {{ is_expected.to eq 2 }}; {more} }}"},
            ["file=spec/a_spec.rb#testcase=a is expected to eq 2"],
            verdict,
            id=f"one-liner {verdict}",
        )
        for more, verdict in (("", "passed"), ("it { is_expected.to eq 3 }", "failed"))
    ),
    slow("go-test", "go test .", go(SUBTESTS % ""), SUBTEST, "passed", id="subtest"),
    slow("go-test", "go test .", go(SUBTESTS % 't.Error("own")'), SUBTEST, "failed", id="subtest and parent"),
    slow(
        "go-test",
        "go test .",
        go('func TestA(t *testing.T) { panic("x") }\nfunc TestB(t *testing.T) {}'),
        ["shop.TestA", "shop.TestB"],
        "passed",
        id="panic",
    ),
    slow(
        "vitest",
        "vitest run",
        {
            "package.json": "{}",
            "a.test.js": VITEST
            + "test.extend({rows: async ({}, use) => { throw Error('no'); }})('a', ({rows}) => {});",
        },
        ["a.test.js"],
        "failed",
        id="fixture",
    ),
    slow(
        "jest",
        "jest --reporters=./strict.js",
        JEST | {"strict.js": "module.exports = class { getLastError() { return new Error('too slow'); } };"},
        ["a.test.js"],
        "failed",
        id="reporter",
    ),
    slow(
        "gradle",
        "gradle --offline slowTest test",
        java("a", "QTest")
        | java("a", "SlowTest")
        | {
            "settings.gradle": "",
            "gradle.properties": "org.gradle.daemon.idletimeout=20000",
            "build.gradle": GRADLE + "\ntasks.register('slowTest', Test) { useJUnitPlatform();"
            " testClassesDirs = sourceSets.test.output.classesDirs; classpath = sourceSets.test.runtimeClasspath;"
            " filter { includeTestsMatching '*SlowTest' } }",
        },
        ["a.QTest"],
        "passed",
        id="filtered task",
    ),
]


@pytest.mark.parametrize("profile, command, files, quarantined, verdict", QUARANTINES)
def test_a_quarantine_excuses_the_body_of_its_test(project, profile, command, files, quarantined, verdict):
    assert play(project, profile, command, files, quarantined, env=GO) == verdict


@needs_all_runners
def test_a_cancelled_run_blames_no_test(project):
    files = go('import "os/exec"\nfunc TestA(t *testing.T) { exec.Command("sh", "-c", "touch on; sleep 60").Run() }')
    Sample("go-test", files, 0, 0, "", "", env=GO).set_up(project)
    project.shell(
        "smart-tests run go-test --build b -- go test . & until [ -e on ]; do sleep 0.1; done; kill $!; wait", code=None
    )
    answer = project.verdict("--build", "b")
    assert (answer["verdict"], answer["actionableFailures"]) == ("incomplete", 0)


def test_results_are_kept_when_a_test_ends_the_runner_with_success(project):
    files = {"test_a.py": "import os\ndef test_a(): pass\ndef test_b(): os._exit(0)"}
    assert play(project, "pytest", "pytest", files) == "failed"
    assert [status for _, _, status in project.exported()[-1]["tests"]] == ["P", "F"]
