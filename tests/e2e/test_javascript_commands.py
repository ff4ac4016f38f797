"""Real commands of Jest, Vitest, Mocha and Playwright under `run`: scripts, options, versions and crashes."""

import pytest
from javascript_kit import check_bins, package, results, set_up
from runner_kit import as_json, needs_all_runners

pytestmark = needs_all_runners

HEADERS = {
    "jest": "const fs = require('fs');",
    "mocha": "const fs = require('fs'), test = it;",
    "vitest": "import fs from 'fs'; import {test} from 'vitest';",
    "playwright": "const fs = require('fs'), {test} = require('@playwright/test');",
}


def suite(profile, **bodies):
    bodies = bodies or {n: f"fs.appendFileSync('ran', '{n}');" for n in "abcd"}
    return {f"test/{n}.test.js": f"{HEADERS[profile]} test('{n}', async () => {{ {b} }});" for n, b in bodies.items()}


def playwright_config(reporter):
    return {"playwright.config.js": f"module.exports = {{reporter: [['{reporter}', {{outputFile: 'own.out'}}]]}};"}


JEST_REPORT = "--json --outputFile=own.out"
VITEST_REPORT = "--reporter=junit --outputFile=own.out"
KEEP_ALL = {"keep.js": "module.exports = (paths) => ({filtered: paths});"}
COMMANDS = [
    ("playwright", "playwright test", playwright_config("json")),
    ("playwright", "playwright test 'test.js$' --workers 1 -u", playwright_config("junit")),
    ("playwright", "npm test -- test/", playwright_config("junit") | package(test="playwright test -j 1")),
    ("vitest", "npm test", package(test=f"A=1 vitest {VITEST_REPORT} test.js")),
    ("vitest", f"vitest run {VITEST_REPORT} --silent", {}),
    ("jest", f"npm run jest -- {JEST_REPORT}", package(jest="npm run unit --", unit="jest --reporters default")),
    ("jest", f"jest --filter ./keep.js --coverage --coverage-threshold '{{\"global\": {{}}}}' {JEST_REPORT}", KEEP_ALL),
    ("jest", f"jest --skipFilter {JEST_REPORT}", {}),
    ("mocha", "npm t", package(test="mocha -R xunit -O output=own.out 'test/*.js'")),
]


@pytest.mark.parametrize("profile, command, files", COMMANDS)
def test_bins_run_each_test_once_and_leave_the_commands_own_report(project, profile, command, files):
    set_up(project, suite(profile) | files)
    check_bins(project, profile, command)


# It fails if it is given any argument.
MORE = {"more.js": "require('fs').appendFileSync('ran', 'x'); process.exit(process.argv.length - 2);"}
MORE["note.js"] = "require('fs').appendFileSync('ran', 'x');"


@pytest.mark.parametrize(
    "command, scripts",
    [
        ("npm test", {"test": "mocha && node more.js"}),
        ("npm test", {"test": "npm run a && npm run b", "a": "node more.js", "b": "mocha"}),
        ("npm test", {"test": "npm run a", "a": "mocha -r ./note.js"}),
        ("sh -c 'mocha; node more.js'", {}),
    ],
)
def test_a_compound_command_runs_once_as_it_is(project, command, scripts):
    set_up(project, suite("mocha") | MORE | package(**scripts))
    assert "as it is" in project.shell(f"smart-tests run mocha --bin 1/2 -- {command}").stderr
    assert sorted((project.root / "ran").read_text()) == list("abcdx")


def test_a_dry_run_of_mocha_proves_nothing(project):
    set_up(project, suite("mocha"))
    project.shell("smart-tests run mocha --build b -- mocha --dry-run")
    assert project.verdict("--build", "b")["verdict"] == "incomplete"


def test_a_quarantine_does_not_hide_the_threshold_of_a_wrapper_in_the_script(project):
    wrapper = {"c8": 'shift; "$@"'}
    set_up(project, suite("jest", a="throw Error();") | wrapper | package(test="sh c8 --100 jest"))
    project.run("quarantine", "add", "test/a.test.js", "--reason", "known")
    assert "`c8` may fail it too" in project.shell("smart-tests run jest -- npm test", code=1).stderr


def test_a_compound_script_fails_as_it_would(project):
    set_up(project, suite("mocha") | package(test="mocha && exit 7"))
    project.shell("smart-tests run mocha -- npm test", code=7)


@pytest.mark.parametrize("profile", HEADERS)
def test_an_older_runner_gets_none_of_our_options(project, profile):
    name = "@playwright/test" if profile == "playwright" else profile
    project.commit({f"node_modules/{name}/package.json": as_json(version="0.9.0"), profile: 'test "$*" = test'})
    assert "oldest version" in project.shell(f"smart-tests run {profile} -- sh {profile} test").stderr


@pytest.mark.parametrize(
    "profile, command, passes",
    [
        ("jest", "jest --onlyChanged", True),
        ("jest", "jest --passWithNoTests nothing", True),
        ("jest", "jest nothing", False),
        ("jest", "true", False),
        ("vitest", "vitest run --changed", True),
        ("vitest", "vitest run nothing", False),
        ("vitest", "true", False),
        ("playwright", "playwright test --pass-with-no-tests nothing", True),
        ("playwright", "playwright test nothing", False),
        ("mocha", "mocha --grep nothing", False),
    ],
)
def test_no_tests_pass_only_where_the_runner_is_told_so(project, profile, command, passes):
    set_up(project, suite(profile) | {".gitignore": "node_modules"})
    project.shell(f"smart-tests run {profile} --build b -- {command}", code=0 if passes else 1)
    assert (project.verdict("--build", "b")["verdict"] == "passed") == passes


@pytest.mark.parametrize("victim", ["pid", "ppid"])
@pytest.mark.parametrize(
    "profile, command",
    [("playwright", "playwright test -j 1"), ("vitest", "vitest run --pool=forks --no-file-parallelism --no-cache")],
)
def test_a_crash_keeps_what_ran_and_blames_what_was_running(project, profile, command, victim):
    crash = f"await new Promise((go) => setTimeout(go, 500)); process.kill(process.{victim}, 9); process.exit();"
    # Without its cache, which all these projects share through node_modules, Vitest takes the longest file first.
    set_up(project, suite(profile, a=" " * 200, b=crash))
    assert project.shell(f"smart-tests run {profile} -- {command}", code=None).returncode != 0
    assert results(project).items() >= {"test/a.test.js": "P", "test/b.test.js": "F"}.items()


# It stands in for the coverage packages, and like them fails the run if it finds a threshold.
PROVIDER = """export default {getProvider: () => ({
  name: 'own', initialize(vitest) { this.options = vitest.config.coverage; }, resolveOptions() { return this.options; },
  clean() {}, onAfterSuiteRun() {}, generateCoverage() {},
  reportCoverage() { if (this.options.thresholds) process.exitCode = 1; },
})};"""


def test_vitests_threshold_is_lifted_only_on_a_part_of_the_tests(project):
    coverage = "{enabled: true, provider: 'custom', customProviderModule: './provider.mjs', thresholds: {lines: 100}}"
    config = {"provider.mjs": PROVIDER, "vitest.config.mjs": f"export default {{test: {{coverage: {coverage}}}}};"}
    set_up(project, suite("vitest") | config)
    assert "lifted" not in project.shell("smart-tests run vitest -- vitest run", code=1).stderr
    assert "threshold is lifted" in project.shell("smart-tests run vitest --bin 1/2 -- vitest run").stderr
