"""`run` changes nothing about a command but which tests it runs, and keeps what has run when the runner dies."""

import pytest
from runner_kit import Sample, needs_all_runners

GO = {"GOPROXY": "off", "CGO_ENABLED": "0"}
NAMES = "abcd"


def set_up(project, profile, files, prepare=""):
    Sample(profile, files, 0, 0, "", "", prepare=prepare, env=GO).set_up(project)


def results(project):
    return {name.rsplit("=", 1)[-1]: status for name, _, status in project.exported()[-1]["tests"]}


def javascript(header, more):
    """Each test notes that it has run, and covers a quarter of lib.js."""
    module = "import" in header
    files = {"package.json": '{"type": "module"}' if module else "{}"}
    files["lib.js"] = "".join(
        f"export function {n}() {{\n  return 1;\n}}\n" if module else f"exports.{n} = () => {{\n  return 1;\n}};\n"
        for n in NAMES
    )
    for n in NAMES:
        files[f"test/{n}.test.js"] = f"{header}\nit('{n}', () => {{ lib.{n}(); fs.appendFileSync('ran', '{n}'); }});"
    return files | more


COMMON = "const fs = require('fs'), lib = require('../lib');"
VITEST = "import fs from 'fs'; import {it} from 'vitest'; import * as lib from '../lib.js';"
OWN_REPORTER = (
    "module.exports = class { constructor(_, {to}) { require('fs').writeFileSync(to.call ? to() : to, ''); } };"
)
RSPEC = {f"{n}/{n}_spec.rb": f"RSpec.describe('{n}') {{ it {{ File.write('ran', '{n}', mode: 'a') }} }}" for n in NAMES}
PYTEST = {f"test_{n}.py": f"def test_it(): open('ran', 'a').write('{n}')" for n in NAMES}


def slow(*values, **options):
    return pytest.param(*values, marks=needs_all_runners, **options)


COMMANDS = [
    pytest.param("pytest", "pytest --junitxml=own.out -- .", PYTEST, id="pytest"),
    pytest.param("rspec", "rspec --pattern '{a,b,c,d}/*_spec.rb' -I . -f j -o own.out", RSPEC, id="rspec"),
    slow("jest", "jest --json --outputFile own.out", javascript(COMMON, {}), id="jest json"),
    slow(
        "jest",
        "jest",
        javascript(
            COMMON,
            {
                "own.js": OWN_REPORTER,
                "jest.config.js": "module.exports = {reporters: ['default', ['./own.js', {to: () => 'own.out'}]],"
                " collectCoverage: true, coverageThreshold: {global: {lines: 100}}};",
            },
        ),
        id="jest config",
    ),
    slow(
        "jest",
        "jest -- test",
        javascript(
            COMMON,
            {"own.js": OWN_REPORTER, "package.json": '{"jest": {"reporters": [["./own.js", {"to": "own.out"}]]}}'},
        ),
        id="jest package",
    ),
    slow("vitest", "vitest run --reporter=junit --outputFile=own.out -u", javascript(VITEST, {}), id="vitest options"),
    slow(
        "vitest",
        "vitest run",
        javascript(
            VITEST, {"vitest.config.js": "export default {test: {reporters: [['json', {outputFile: 'own.out'}]]}};"}
        ),
        id="vitest config",
    ),
    slow(
        "mocha", "mocha -R xunit -O output=own.out", javascript(COMMON, {".mocharc.yml": "spec: test/*.js"}), id="mocha"
    ),
    slow("mocha", "mocha -p -j 2 -R xunit -O output=own.out", javascript(COMMON, {}), id="mocha parallel"),
]


@pytest.mark.parametrize("profile, command, files", COMMANDS)
def test_bins_run_each_test_once_and_leave_the_commands_own_report(project, profile, command, files):
    set_up(project, profile, files)
    for part in ("1/2", "2/2"):
        done = project.shell(f"smart-tests run {profile} --build b --bin {part} -- {command}")
        if "bin is empty" not in done.stderr:
            (project.root / "own.out").unlink()
    assert sorted((project.root / "ran").read_text()) == list(NAMES)
    assert project.verdict("--build", "b")["verdict"] == "passed"


@needs_all_runners
@pytest.mark.parametrize("is_covered", [True, False])
def test_a_threshold_holds_on_a_full_run_that_is_retried(project, is_covered):
    flaky = (
        "const fs = require('fs'); it('e', () => { if (!fs.existsSync('e')) { fs.mkdirSync('e'); throw Error(); } });"
    )
    files = javascript(
        COMMON, {"test/e.test.js": flaky} | ({} if is_covered else {"test/a.test.js": "it('a', () => {});"})
    )
    set_up(project, "jest", files)
    threshold = """--coverage '--coverageThreshold={"global": {"lines": 100}}'"""
    project.shell(f"smart-tests run jest --retries 1 -- jest {threshold}", code=0 if is_covered else 1)


GOOGLETEST = (
    '#include <gtest/gtest.h>\nTEST(A, a) {}\nTEST(A, DISABLED_x) {}\nTEST(A, b) { if (getenv("DIE")) abort(); }'
)


def test_googletest_blames_the_test_that_crashed_and_writes_a_json_report_as_told(project):
    set_up(project, "googletest", {"a.cc": GOOGLETEST}, "g++ a.cc -lgtest -lgtest_main -o tests")
    project.shell("DIE=1 smart-tests run googletest -- ./tests", code=134)
    assert results(project) == {"a": "P", "b": "F"}
    project.shell("smart-tests run googletest -- ./tests --gtest_brief=1 --gtest_output=json:own.json")
    assert results(project) == {"a": "P", "DISABLED_x": "S", "b": "P"} and (project.root / "own.json").exists()


@needs_all_runners
@pytest.mark.parametrize(
    "profile, command, trouble",
    [
        ("jest", "jest -i --bail", "throw Error()"),
        ("jest", "jest -i", "process.kill(process.pid, 9)"),
        ("mocha", "mocha a.test.js b.test.js", "process.kill(process.pid, 9)"),
    ],
)
def test_what_ran_before_a_bail_or_a_crash_is_kept(project, profile, command, trouble):
    # Jest takes the longest file first.
    files = {"a.test.js": "it('a', () => {});" + " " * 99, "b.test.js": f"it('b', () => {{ {trouble}; }});"}
    set_up(project, profile, files | {"package.json": "{}"})
    assert project.shell(f"smart-tests run {profile} --build b -- {command}", code=None).returncode != 0
    assert results(project) == {"a.test.js": "P", "b.test.js": "F"}
    assert project.verdict("--build", "b")["actionableFailures"] == 1


def test_run_does_not_wait_for_what_a_test_leaves_running(project):
    waiter = 'system("(until [ -e done ]; do sleep 0.1; done) 2> /dev/null &");'
    source = f"#include <gtest/gtest.h>\nTEST(A, a) {{ {waiter} }}"
    set_up(project, "googletest", {"a.cc": source}, "g++ a.cc -lgtest -lgtest_main -o tests")
    project.shell("timeout -s KILL 60 smart-tests run googletest -- ./tests; code=$?; touch done; exit $code")


def test_a_wrapper_keeps_its_options_and_a_hook_its_exit_status(project):
    hook = "def pytest_sessionfinish(session): print(session.exitstatus.name)"
    set_up(project, "pytest", {"test_a.py": "def test_a(): assert False", "conftest.py": hook})
    done = project.shell("smart-tests run pytest -- env -u pytest -- pytest", code=1)
    assert "TESTS_FAILED" in done.stdout and results(project) == {"test_a": "F"}


@needs_all_runners
def test_mocha_is_recorded_while_a_test_stubs_the_file_system(project):
    stub = "before(() => { require('fs').writeFileSync = require('fs').writeSync = () => {}; });"
    set_up(project, "mocha", {"package.json": "{}", "test/a.js": stub + "it('a', () => { throw Error(); });"})
    project.shell("smart-tests run mocha -- mocha", code=1)
    assert results(project) == {"test/a.js": "F"}


@needs_all_runners
def test_repeats_are_not_taken_from_gos_cache(project):
    body = 'exec.Command("sh", "-c", "printf x >> ran").Run()'
    test = f'package shop\nimport ("os/exec"; "testing")\nfunc TestA(t *testing.T) {{ {body} }}'
    set_up(project, "go-test", {"go.mod": "module shop\n", "a_test.go": test})
    project.shell("smart-tests run go-test --repeat 3 -- go test ./...")
    assert (project.root / "ran").read_text() == "xxx"


@pytest.mark.parametrize("fixture", ["os.abort(); yield", "yield; os.abort()"])
def test_pytest_blames_the_test_whose_fixture_has_crashed(project, fixture):
    source = f"import os, pytest\n@pytest.fixture\ndef f(): {fixture}\ndef test_a(): pass\ndef test_b(f): pass\n"
    set_up(project, "pytest", {"test_a.py": source})
    project.shell("smart-tests run pytest -- pytest", code=134)
    assert results(project) == {"test_a": "P", "test_b": "F"}


@needs_all_runners
def test_a_package_script_that_hides_another_runner_runs_once(project):
    set_up(project, "pytest", PYTEST | {"package.json": '{"scripts": {"test": "pytest && true"}}'})
    assert "as it is" in project.shell("smart-tests run pytest -- npm test").stderr
    assert (project.root / "ran").read_text() == NAMES
