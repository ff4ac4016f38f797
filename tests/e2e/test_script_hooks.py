"""`npm test` with a `pretest` and a `posttest` script: `run` selects and records, and each script runs once."""

import pytest
from javascript_kit import package, results, set_up
from runner_kit import needs_all_runners
from test_javascript_commands import HEADERS, suite

pytestmark = needs_all_runners

COMMANDS = {"jest": "jest", "mocha": "mocha", "vitest": "vitest run", "playwright": "playwright test"}
HOOKS = {"pretest": "printf '<' >> ran; echo linted $((6 * 7))", "posttest": "printf '>' >> ran"}
FLAKY = "fs.appendFileSync('ran', 'f'); if (!fs.existsSync('seen')) { fs.mkdirSync('seen'); throw Error(); }"


def ran(project):
    return (project.root / "ran").read_text()


def take_tests_between_hooks(project):
    text = ran(project)
    (project.root / "ran").unlink()
    assert text[0] + text[-1] == "<>"
    return text[1:-1]


@pytest.mark.parametrize("profile", [*COMMANDS, "node-test"])
def test_bins_divide_the_tests_that_the_pre_script_has_built(project, profile):
    header = HEADERS.get(profile, "const fs = require('fs'), test = require('node:test');")
    files = {f"src/{n}.txt": f"{header} test('{n}', () => {{ fs.appendFileSync('ran', '{n}'); }});" for n in "abcd"}
    build = "; mkdir -p test; for n in a b c d; do cp src/$n.txt test/$n.test.js; done"
    scripts = HOOKS | {"pretest": HOOKS["pretest"] + build, "test": COMMANDS.get(profile, "node --test")}
    set_up(project, files | package(**scripts))
    tests = ""
    for part in ("1/2", "2/2"):
        done = project.shell(f"rm -rf test; smart-tests run {profile} --build b --bin {part} -- npm test")
        assert done.stdout.count("linted 42") == 1
        tests += take_tests_between_hooks(project)
    assert sorted(tests) == list("abcd")
    assert project.verdict("--build", "b")["verdict"] == "passed"


def test_the_hooks_of_an_inner_script_run_once_too(project):
    scripts = {"test": "npm run a --", "a": "mocha", "prea": "npm run b", "posta": HOOKS["posttest"]}
    set_up(project, suite("mocha") | package(**scripts, preb=HOOKS["pretest"], b="true"))
    project.shell("smart-tests run mocha -- npm test")
    assert take_tests_between_hooks(project) == "abcd" and len(results(project)) == 4


@pytest.mark.parametrize("hook, expected", [("pretest", "x"), ("posttest", "abcdx")])
def test_a_failed_hook_fails_the_run_and_the_gate(project, hook, expected):
    set_up(project, suite("mocha") | package(test="mocha", **{hook: "printf x >> ran; exit 7"}))
    project.shell("smart-tests run mocha --build b --retries 1 -- npm test", code=7)
    assert ran(project) == expected
    assert project.verdict("--build", "b")["verdict"] != "passed"


@pytest.mark.parametrize("profile", ["mocha", "vitest"])
def test_the_post_script_waits_for_a_retry_that_passes(project, profile):
    set_up(project, suite(profile, f=FLAKY) | package(test=COMMANDS[profile], **HOOKS))
    project.shell(f"smart-tests run {profile} --retries 1 -- npm test")
    assert ran(project) == "<ff>"


@pytest.mark.parametrize("profile, code, expected", [("mocha", 0, "<f>"), ("vitest", 1, "<f")])
def test_a_quarantine_passes_only_if_the_post_script_has_run(project, profile, code, expected):
    set_up(project, suite(profile, f=FLAKY) | package(test=COMMANDS[profile], **HOOKS))
    project.run("quarantine", "add", "test/f.test.js", "--reason", "known")
    project.shell(f"smart-tests run {profile} -- npm test", code=code)
    assert ran(project) == expected


@pytest.mark.parametrize(
    "files, post, message",
    [({".npmrc": "script-shell=/bin/bash"}, "", "script-shell"), ({}, "; : nyc check-coverage", "threshold")],
)
def test_everything_runs_with_another_shell_or_a_later_threshold(project, files, post, message):
    scripts = HOOKS | {"test": "mocha", "posttest": HOOKS["posttest"] + post}
    set_up(project, suite("mocha") | package(**scripts) | files)
    assert message in project.shell("smart-tests run mocha --bin 1/2 -- npm test").stderr
    assert ran(project) == "<abcd>"
