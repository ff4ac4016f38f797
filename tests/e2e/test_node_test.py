"""`run node-test`, with the Node that is on the PATH."""

import shutil
import subprocess

import pytest
from javascript_kit import check_bins, package, results, set_up
from runner_kit import needs_all_runners

pytestmark = needs_all_runners

HEADER = "const {test, describe, after} = require('node:test'), fs = require('fs');"
FILES = {f"test/{n}.test.js": f"{HEADER} test('{n}', () => fs.appendFileSync('ran', '{n}'));" for n in "abc"}
FILES["test/[d] {1,2}.test.js"] = "require('fs').appendFileSync('ran', 'd');"
JUNIT = "--test-reporter=junit --test-reporter-destination=own.out"


@pytest.fixture(autouse=True)
def first_node_on_the_path(project):
    (project.root.parent / "bin").mkdir()
    (project.root.parent / "bin/node").symlink_to(shutil.which("node"))
    project.env["PATH"] = f"{project.root.parent}/bin:{project.env['PATH']}"


def run(project, files, command="node --test", options="", code=0):
    set_up(project, files)
    return project.shell(f"smart-tests run node-test --build b {options} -- {command}", code=code)


@pytest.mark.parametrize(
    "command",
    [f"node --test {JUNIT}", f"node {JUNIT} -r fs --test test/*.js", "npm test", "env CI=1 npm run -s unit"],
)
def test_bins_run_each_file_once_and_leave_the_commands_own_report(project, command):
    files = {name.replace("[d] {1,2}", "d") if "*" in command else name: text for name, text in FILES.items()}
    set_up(project, files | package(test=f"A='b c' node --test {JUNIT}", unit="npm test"))
    check_bins(project, "node-test", command)


@pytest.mark.parametrize(
    "options", ["", "--test-reporter=dot", "--test-reporter dot --test-reporter-destination=stdout"]
)
def test_the_output_is_that_of_the_plain_command(project, options):
    wrapped = run(project, FILES, f"node --test {options}").stdout
    plain = project.shell(f"node --test {options}").stdout
    assert wrapped.splitlines()[0].split("(")[0] == plain.splitlines()[0].split("(")[0]
    assert len(wrapped.splitlines()) == len(plain.splitlines())


def test_a_result_belongs_to_the_file_that_ran_and_not_to_a_helper(project):
    helper = HEADER + "module.exports = (ok) => describe('shared', () => test('works', () => { if (!ok) throw 1; }));"
    files = {"helper.js": helper, "a.test.js": "require('./helper')(true)", "b.test.js": "require('./helper')(false)"}
    run(project, files, "node --test --test-concurrency=2", code=1)
    assert results(project) == {"a.test.js": "P", "b.test.js": "F"}


def test_only_a_test_that_fails_itself_is_blamed(project):
    tests = """test('outer', async (t) => { await t.test('inner', () => { throw 1; }); });
    test('later', {todo: true}, () => { throw 1; }); test.skip('off');"""
    run(project, {"a.test.js": HEADER + tests}, code=1)
    cases = project.exported()[-1]["smart_tests"]["reports"][0]["cases"]
    assert {case[0].removeprefix("file=a.test.js#"): case[2] for case in cases} == {
        "class=outer#testcase=inner": "F",
        "testcase=outer": "P",
        "testcase=later": "S",
        "testcase=off": "S",
    }


@pytest.mark.parametrize("victim", ["pid", "ppid"])
def test_a_crash_keeps_what_ran_and_blames_the_file(project, victim):
    kill = f"process.kill(process.{victim}, 9); process.kill(process.pid, 9);"
    crash = f"test('b', (t, done) => {{ setTimeout(() => {{ {kill} }}, 500); }});"
    files = {"a.test.js": HEADER + "test('a');", "b.test.js": HEADER + crash}
    assert run(project, files, "node --test --test-concurrency=1", code=None).returncode != 0
    assert results(project) == {"a.test.js": "P", "b.test.js": "F"}


@pytest.mark.parametrize(
    "trouble, code",
    [
        ("", 0),
        ("test('b', () => { setTimeout(() => { throw Error(); }, 50); });", 1),
        ("test('b', (t, done) => { setTimeout(() => process.exit(3), 50); });", 1),
        ("after(() => { throw Error(); });", 1),
    ],
)
def test_a_quarantine_hides_nothing_else_in_its_file(project, trouble, code):
    set_up(project, {"a.test.js": HEADER + "test('a', () => { throw 1; });" + trouble})
    project.run("quarantine", "add", "file=a.test.js#testcase=a", "--reason", "flaky")
    project.shell("smart-tests run node-test -- node --test", code=code)


def test_a_retry_runs_only_the_failed_file(project):
    flaky = HEADER + "test('e', () => { if (!fs.existsSync('e')) { fs.mkdirSync('e'); throw 1; } });"
    run(project, FILES | {"test/e.test.js": flaky}, options="--retries 1")
    assert sorted((project.root / "ran").read_text()) == list("abcd")


def test_the_tests_see_none_of_our_variables(project):
    check = "require('assert').deepEqual([process.env.NODE_OPTIONS, process.env.SMART_TESTS_TASK], ['-r fs', null]);"
    set_up(project, {"a.test.js": check})
    project.shell("NODE_OPTIONS='-r fs' smart-tests run node-test -- node --test")


def test_a_threshold_is_lifted_only_on_a_part_of_the_tests(project):
    if subprocess.run(["node", "-e", "process.execve.name"], capture_output=True).returncode != 0:
        pytest.skip("it needs Node 22.15")
    files = {name: text + "require('../lib');" for name, text in FILES.items()}
    command = "node --test --experimental-test-coverage --test-coverage-functions=100"
    run(project, files | {"lib.js": "exports.unused = function () {};"}, command, code=1)
    said = [project.shell(f"smart-tests run node-test --bin {n}/2 -- {command}").stderr for n in (1, 2)]
    assert "threshold is lifted" in "".join(said)


def test_all_tests_run_under_a_wrappers_threshold(project):
    done = run(project, FILES | {"c8": 'shift; exec "$@"'}, "sh c8 --100 node --test", "--bin 1/2")
    assert "wrapper's coverage threshold" in done.stderr and len(results(project)) == 4


def test_nodes_own_sharding_is_refused_also_in_a_script(project):
    files = FILES | package(test="node --test --test-shard=1/2")
    assert "use --bin" in run(project, files, "npm test", code=1).stderr


@pytest.mark.parametrize("script", ["NODE_OPTIONS=--no-warnings node --test", "node --test && true"])
def test_a_script_that_cannot_be_driven_runs_once(project, script):
    assert "as it is" in run(project, FILES | package(test=script), "npm test").stderr
    assert sorted((project.root / "ran").read_text()) == list("abcd")


def test_finding_no_file_is_no_pass(project):
    assert "no test" in run(project, {"a.js": ""}, code=1).stderr
