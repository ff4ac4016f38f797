"""For each built-in driver, a suite that gets into the trouble which $TROUBLE names.

Each has a test `flaky`, which fails if $FLAKY is set and runs before the others where order can be had; a test `real`,
which the trouble strikes; and a last test that just passes.
"""

from dataclasses import dataclass

from runner_kit import Sample
from runner_samples import GRADLE, MVN, POM, java


@dataclass
class Troubled:
    sample: Sample
    flaky: str  # As `quarantine add` takes it.
    broken_file: dict  # It does not load.
    fail_fast: str  # The options for it.
    time_out: str = "{}"  # The command, with a limit on its time.


def sample(profile, command, files, **more):
    return Sample(profile, files, 0, 0, "", "", command=command, **more)


PYTEST = """import os, time, pytest
TROUBLE = os.getenv("TROUBLE")
@pytest.fixture
def rows(): assert TROUBLE != "hook"
@pytest.fixture
def own(): assert TROUBLE != "own hook"
def test_flaky(own): assert not os.getenv("FLAKY")
def test_real(rows):
    if TROUBLE == "crash": os.kill(os.getpid(), 9)
    if TROUBLE == "time-out": time.sleep(600)
    assert TROUBLE != "fail-fast"
def test_last(): pass
"""
RSPEC = """TROUBLE = ENV['TROUBLE']
RSpec.describe 'shop' do
  before { |example| raise 'no rows' if TROUBLE == 'own hook' && example.description == 'flaky' }
  after(:context) { raise 'rows left' if TROUBLE == 'hook' }
  it('flaky') { expect(ENV['FLAKY']).to be_nil }
  it('real') do
    Process.kill(9, Process.pid) if TROUBLE == 'crash'
    sleep 600 if TROUBLE == 'time-out'
    expect(TROUBLE).not_to eq 'fail-fast'
  end
  it('last') {}
end
"""
GOOGLETEST = """#include <gtest/gtest.h>
#include <unistd.h>
bool is(std::string trouble) { return getenv("TROUBLE") == trouble; }
struct A : testing::Test { static void TearDownTestSuite() { ASSERT_FALSE(is("own hook")); } };
TEST_F(A, Flaky) { EXPECT_FALSE(getenv("FLAKY")); }
struct B : testing::Test { static void SetUpTestSuite() { ASSERT_FALSE(is("hook")); } };
TEST_F(B, Real) { if (is("crash")) raise(9); if (is("time-out")) sleep(600); EXPECT_FALSE(is("fail-fast")); }
TEST(C, Last) {}
const int loaded = access("unloadable", F_OK) == 0 ? (_exit(127), 0) : 1;
"""
CTEST = """add_test(flaky sh -c [=[test -z "$FLAKY"]=])
add_test(setup sh -c [=[test "$TROUBLE" != hook]=])
add_test(real sh -c [=[case $TROUBLE in crash) kill -9 $PPID;; time-out) exec sleep 600;; fail-fast) false;; esac]=])
add_test(last true)
set_tests_properties(setup PROPERTIES FIXTURES_SETUP db)
set_tests_properties(real PROPERTIES FIXTURES_REQUIRED db)
if($ENV{TROUBLE} MATCHES "own hook")
  add_test(own false)
  set_tests_properties(own PROPERTIES FIXTURES_SETUP own)
  set_tests_properties(flaky PROPERTIES FIXTURES_REQUIRED own)
endif()
include(more.cmake OPTIONAL)
"""
JAVASCRIPT = """%(header)s
const {TROUBLE, FLAKY} = process.env;
%(it)sdescribe('own', () => {
  %(it)safterEach(() => { if (TROUBLE === 'own hook') throw new Error('no rows'); });
  test('flaky', () => { if (FLAKY) throw new Error('flaked'); });
});
%(it)sdescribe('shop', () => {
  %(it)safterAll(() => { if (TROUBLE === 'hook') throw new Error('rows left'); });
  test('real', async () => {
    if (TROUBLE === 'crash') process.kill(process.pid, 9);
    if (TROUBLE === 'time-out') await new Promise(() => {});
    if (TROUBLE === 'fail-fast') throw new Error('broken');
  });
  test('last', () => {});
});
"""
GO = """package shop
import ("os"; "syscall"; "testing"; "time")
var trouble = os.Getenv("TROUBLE")
func TestMain(m *testing.M) {
    if trouble == "own hook" { os.Exit(1) }
    // As a leak check does, it looks only after a clean run.
    code := m.Run()
    if code == 0 && trouble == "hook" { code = 1 }
    os.Exit(code)
}
func TestFlaky(t *testing.T) { if os.Getenv("FLAKY") != "" { t.Fail() } }
func TestReal(t *testing.T) {
    if trouble == "crash" { syscall.Kill(os.Getpid(), 9) }
    if trouble == "time-out" { time.Sleep(time.Hour) }
    if trouble == "fail-fast" { t.Fail() }
}
func TestLast(t *testing.T) {}
"""
IS = 'static boolean is(String trouble) { return trouble.equals(System.getenv("TROUBLE")); }'
JAVA = java(
    "a",
    "AFlakyTest",
    IS
    + """@BeforeEach void rows() { assert !is("own hook"); }
    @Test void flaky() { assert System.getenv("FLAKY") == null; }""",
)
JAVA |= java(
    "a",
    "RealTest",
    IS
    + """@AfterAll static void rows() { assert !is("hook"); }
    @Test @Timeout(5) void real() throws Exception {
      if (is("crash")) Runtime.getRuntime().halt(9);
      if (is("time-out")) Thread.sleep(600_000);
      assert !is("fail-fast");
    }""",
)
JAVA |= java("a", "ZLastTest")
BROKEN_JAVA = java("a", "BrokenTest", "does not compile")
BROKEN_JAVASCRIPT = {"broken.test.js": "throw new Error('does not load');"}


def javascript(profile, command, header="", prefix=""):
    return sample(profile, command, {"package.json": "{}", "a.test.js": JAVASCRIPT % {"header": header, "it": prefix}})


CHEAP = [
    Troubled(
        sample("pytest", "pytest", {"test_a.py": PYTEST}),
        "test_a.py::test_flaky",
        {"test_broken.py": "import missing"},
        "-x",
        "timeout 5 {}",
    ),
    Troubled(
        sample("rspec", "rspec", {"spec/a_spec.rb": RSPEC}),
        "file=spec/a_spec.rb#testcase=shop flaky",
        {"spec/broken_spec.rb": "require 'missing'"},
        "--fail-fast",
        "timeout 5 {}",
    ),
    Troubled(
        sample("googletest", "./tests", {"a.cc": GOOGLETEST}, prepare="g++ a.cc -lgtest -lgtest_main -o tests"),
        "A.Flaky",
        {"unloadable": ""},
        "--gtest_fail_fast",
        "timeout 2 {}",
    ),
    Troubled(
        sample("ctest", "ctest", {"CTestTestfile.cmake": CTEST}),
        "testcase=flaky",
        {"more.cmake": "add_test(absent no-such-program)"},
        "--stop-on-failure",
        "{} --timeout 2",
    ),
]

SLOW = [
    Troubled(
        javascript("jest", "jest -i"),
        "file=a.test.js#class=own#testcase=flaky",
        BROKEN_JAVASCRIPT,
        "--bail",
        "{} --testTimeout=1000",
    ),
    Troubled(
        javascript("vitest", "vitest run", "import {describe, test, afterAll, afterEach} from 'vitest';"),
        "file=a.test.js#class=own#testcase=flaky",
        BROKEN_JAVASCRIPT,
        "--bail=1",
        "{} --testTimeout=1000",
    ),
    Troubled(
        javascript("mocha", "mocha '*.test.js'", "const test = it, afterAll = after;"),
        "file=a.test.js#testcase=own flaky",
        BROKEN_JAVASCRIPT,
        "--bail",
        "{} --timeout 1000",
    ),
    Troubled(
        javascript(
            "node-test", "node --test", "const {describe, test, after: afterAll, afterEach} = require('node:test');"
        ),
        "file=a.test.js#class=own#testcase=flaky",
        BROKEN_JAVASCRIPT,
        "",
        "{} --test-timeout=1000",
    ),
    Troubled(
        javascript("playwright", "playwright test", "const {test} = require('@playwright/test');", "test."),
        "file=a.test.js#testcase=own › flaky",
        BROKEN_JAVASCRIPT,
        "-x",
        "{} --global-timeout=5000",
    ),
    Troubled(
        sample(
            "go-test",
            "go test -count=1 ./...",
            {"go.mod": "module example.com/shop\n", "a_test.go": GO},
            env={"GOPROXY": "off", "CGO_ENABLED": "0"},
        ),
        "class=example.com/shop#testcase=TestFlaky",
        {"other/b_test.go": "package other\nfunc broken( {"},
        "-failfast",
        "{} -timeout=2s",
    ),
    Troubled(
        sample(
            "maven", MVN, JAVA | {"pom.xml": POM}, prepare="cp -rL /usr/share/maven-repo ~/maven 2> /dev/null || true"
        ),
        "a.AFlakyTest",
        BROKEN_JAVA,
        "-Dsurefire.skipAfterFailureCount=1",
    ),
    Troubled(
        sample(
            "gradle",
            "gradle --offline test",
            JAVA
            | {
                "build.gradle": GRADLE,
                "settings.gradle": "",
                "gradle.properties": "org.gradle.daemon.idletimeout=20000",
            },
        ),
        "a.AFlakyTest",
        BROKEN_JAVA,
        "--fail-fast",
    ),
]
