"""What JavaScript runners cost under `run`: how often they start, what each file takes, and --fail-fast."""

import json

import pytest
from javascript_kit import package, results, set_up
from runner_kit import needs_all_runners

pytestmark = needs_all_runners

HEADERS = {
    "vitest": "import fs from 'fs'; import {test, describe, beforeAll} from 'vitest';",
    "jest": "const fs = require('fs');",
    "mocha": "const fs = require('fs'), test = it, beforeAll = before;",
    "playwright": "const fs = require('fs'), {test} = require('@playwright/test'), {describe, beforeAll} = test;",
    "node-test": "const fs = require('fs'), {test, describe, before: beforeAll} = require('node:test');",
}
# Each runs one file at a time, so that the order shows.
COMMANDS = {
    "vitest": "vitest run --no-file-parallelism",
    "jest": "jest -i",
    "mocha": "mocha",
    "playwright": "playwright test -j 1",
    "node-test": "node --test --test-concurrency=1",
}
QUARANTINED_CASE = {
    "mocha": "file={}#testcase=group known",
    "playwright": "{}::group › known",
    "vitest": "{}::group::kn*",
}
each_runner = pytest.mark.parametrize("profile", COMMANDS)


def case(name, body=""):
    return f"test('{name}', async () => {{ fs.appendFileSync('ran', '{name} '); {body} }});"


def sleep(seconds):
    return f"await new Promise((go) => setTimeout(go, {seconds * 1000}));"


def suite(profile, **texts):
    files = {f"test/{name}.test.js": HEADERS[profile] + text for name, text in texts.items()}
    return files | {".gitignore": "node_modules\nran\nstarts\nimported\nown.out\ntest-results\n"}


def take(project, name="ran"):
    file = project.root / name
    words = file.read_text().split() if file.exists() else []
    file.unlink(missing_ok=True)
    return words


def run(project, profile, options="", code=0, command=None):
    return project.shell(f"smart-tests run {profile} {options} -- {command or COMMANDS[profile]}", code=code)


def reported_file(name, start, end):
    """An entry of Jest's JSON report, with one case of a tenth of a second. The times are in seconds."""
    return {
        "name": f"test/{name}.test.js",
        "startTime": 1e12 + 1000 * start,
        "endTime": 1e12 + 1000 * end,
        "assertionResults": [{"title": name, "status": "passed", "duration": 100}],
    }


def record_files(project, session, files, profile):
    project.record_report(session, project.file(json.dumps({"testResults": files})), profile=profile)


def last_report(project):
    return project.exported()[-1]["smart_tests"]["reports"][0]


def loads(project):
    return {load["group"].removeprefix("file=test/")[0]: load["time"] / 1e6 for load in last_report(project)["loads"]}


def longest_case(project):
    return max(case[1] for case in last_report(project)["cases"])


@each_runner
def test_the_command_starts_once_and_imports_only_what_is_selected(project, profile):
    texts = {name: f"fs.appendFileSync('imported', '{name} ');" + case(name) for name in "ab"}
    set_up(project, suite(profile, **texts) | {"count.sh": 'echo start >> starts; exec "$@"'})
    command = "sh count.sh " + COMMANDS[profile]
    run(project, profile, command=command)
    assert take(project, "starts") == ["start"] and sorted(take(project)) == ["a", "b"]
    take(project, "imported")
    run(project, profile, "--test test/b.test.js", command=command)
    assert take(project) == ["b"]
    assert len(take(project, "starts")) == (2 if profile == "playwright" else 1)
    assert ("a" in take(project, "imported")) == (profile in ("mocha", "playwright"))


@each_runner
def test_a_call_that_runs_no_test_prints_nothing_and_skips_the_post_script(project, profile):
    set_up(project, suite(profile, a=case("a")) | package(test=COMMANDS[profile], posttest="echo post >> ran"))
    assert project.shell(f"smart-tests run {profile} --print-input-snapshot-id -- npm test").stdout.strip().isdigit()
    project.shell(f"smart-tests --dry-run run {profile} -- npm test")
    assert take(project) == []
    said = [run(project, profile, f"--build b --bin {n}/2", command="npm test").stderr for n in (1, 2)]
    assert "bin is empty" in "".join(said) and take(project) == ["a", "post"]


@each_runner
def test_a_slow_set_up_counts_for_its_file_and_for_no_case(project, profile):
    slow = f"describe('group', () => {{ beforeAll(async () => {{ {sleep(1.5)} }}); {case('a')} }});"
    set_up(project, suite(profile, a=slow, b=case("b")))
    run(project, profile)
    assert loads(project)["a"] >= 1.45 > longest_case(project)
    assert last_report(project)["origin"]["busy"] >= 1.45e6


def test_vitests_environment_counts_for_its_file(project):
    setup = f"async setup() {{ {sleep(1.5)} return {{teardown() {{}}}}; }}"
    environment = f"export default {{name: 'slow', transformMode: 'ssr', {setup}}};"
    config = "export default {test: {environment: './slow.mjs'}};"
    set_up(project, suite("vitest", a=case("a"), b=case("b")) | {"slow.mjs": environment, "vitest.config.mjs": config})
    run(project, "vitest")
    assert [time >= 1.45 for time in loads(project).values()] == [True, True]


def test_a_plain_report_gives_each_file_the_wait_since_its_worker_was_free(project):
    # There are two workers. They wait for 1, 3 and 1 seconds, and so the first two files are taken to wait for 1 too.
    spans = {"a": (0, 2), "b": (0, 4), "c": (3, 9), "d": (7, 8), "e": (9, 10)}
    record_files(project, project.start(), [reported_file(name, *span) for name, span in spans.items()], "jest")
    assert loads(project) == {"a": 2.9, "b": 4.9, "c": 6.9, "d": 3.9, "e": 1.9}
    assert longest_case(project) == 0.1 and last_report(project)["origin"]["busy"] == 11e6


@each_runner
def test_fail_fast_runs_the_likeliest_file_first_and_stops_there(project, profile):
    # The others are longer and come earlier by name, so every runner would take them first.
    set_up(project, suite(profile, **{name: case(name) + " " * 500 for name in "abcdz"}))
    files = [reported_file(name, 10 * n, 10 * n + 10) for n, name in enumerate("abcdz")]
    record_files(project, project.start(suite=profile), files, profile)
    project.commit(suite(profile, z=case("z1") + case("z2", "throw Error();")))
    done = run(project, profile, "--build b --fail-fast", code=1)
    assert take(project) == ["z1", "z2"]
    assert "Verdict: failed" in done.stderr and project.verdict("--build", "b")["actionableFailures"] == 1
    assert "P" not in results(project).values()


@each_runner
@pytest.mark.parametrize("has_real_failure", [False, True])
def test_fail_fast_goes_on_after_a_quarantined_failure_only(project, profile, has_real_failure):
    real = case("real", "throw Error();" if has_real_failure else "")
    group = f"describe('group', () => {{ {case('known', 'throw Error();')} {real} }});"
    set_up(project, suite(profile, **dict.fromkeys("abc", group)))
    for name in "abc":
        pattern = QUARANTINED_CASE.get(profile, "file={}#class=group#testcase=known")
        project.run("quarantine", "add", pattern.format(f"test/{name}.test.js"), "--reason", "known")
    done = run(project, profile, "--build b --fail-fast", code=None)
    assert (done.returncode != 0) == has_real_failure
    assert project.verdict("--build", "b")["verdict"] == ("failed" if has_real_failure else "passed")
    # Mocha runs the files that have a quarantine in a call that nothing stops.
    assert take(project) == ["known", "real"] * (1 if has_real_failure and profile != "mocha" else 3)


@each_runner
def test_fail_fast_retries_a_flake_and_then_runs_the_rest(project, profile):
    flake = "if (!fs.existsSync('seen')) { fs.mkdirSync('seen'); throw Error(); }"
    set_up(project, suite(profile, **{name: case(name, flake) + case(name + "2") for name in "abc"}))
    assert "Retry 1" in run(project, profile, "--build b --fail-fast --retries 1").stderr
    assert set(take(project)) == {"a", "a2", "b", "b2", "c", "c2"}
    assert project.verdict("--build", "b")["verdict"] == "passed"


@pytest.mark.parametrize("profile, option", [("vitest", "--retry=1"), ("playwright", "--retries=1")])
def test_fail_fast_leaves_the_runners_own_retry_alone(project, profile, option):
    flake = "if (!fs.existsSync('seen')) { fs.mkdirSync('seen'); throw Error(); }"
    set_up(project, suite(profile, **{name: case(name, flake) for name in "abc"}))
    run(project, profile, "--fail-fast", command=f"{COMMANDS[profile]} {option}")
    assert len(take(project)) == 4


@pytest.mark.parametrize(
    "profile, options",
    [
        ("jest", "--json --outputFile=own.out"),
        ("vitest", "--reporter=json --outputFile=own.out"),
        ("node-test", "--test-reporter=junit --test-reporter-destination=own.out"),
    ],
)
def test_a_stop_leaves_the_commands_own_report(project, profile, options):
    set_up(project, suite(profile, **{name: case(name, "throw Error('broken');") for name in "abc"}))
    run(project, profile, "--fail-fast", code=1, command=f"{COMMANDS[profile]} {options}")
    assert len(take(project)) == 1 and "broken" in (project.root / "own.out").read_text()
    assert list(results(project).values()) == ["F"]


SEQUENCER = """module.exports = class { cacheResults() {}
  sort(tests) { return tests.filter(({path}) => !path.endsWith('b.test.js')).sort((a, b) => a.path < b.path ? 1 : -1); }
};"""


@pytest.mark.parametrize(
    "command, config",
    [("jest -i", "{testSequencer: './own.js'}"), ("jest -i --testSequencer ./own.js", "{}")],
)
def test_jest_keeps_the_users_sequencer(project, command, config):
    files = {"own.js": SEQUENCER, "jest.config.js": f"module.exports = {config};"}
    set_up(project, suite("jest", **{name: case(name) for name in "abc"}) | files)
    run(project, "jest", command=command)
    assert take(project) == ["c", "a"]


def test_jest_shares_its_transform_cache_with_the_plain_command(project):
    transform = "exports.process = (code) => { require('fs').appendFileSync('imported', 'x '); return {code}; };"
    config = "module.exports = {transform: {'test.js$': './own.js'}, cacheDirectory: '<rootDir>/../cache'};"
    set_up(project, suite("jest", a=case("a"), b=case("b")) | {"own.js": transform, "jest.config.js": config})
    project.shell("jest -i")
    assert len(take(project, "imported")) == 2
    run(project, "jest", "--test test/a.test.js")
    assert take(project, "imported") == []


def test_parallel_mocha_runs_only_the_selected_files_and_needs_no_result_from_a_helper(project):
    set_up(project, suite("mocha", a=case("a"), b=f"before(async () => {{ {sleep(0.2)} }});" + case("b"), helper=""))
    run(project, "mocha", "--test test/b.test.js", command="mocha -p -j 2")
    assert take(project) == ["b"] and loads(project)["b"] >= 0.19
    run(project, "mocha", command="mocha -p -j 2")
    assert sorted(take(project)) == ["a", "b"]


def test_node_starts_again_if_a_wrapper_adds_a_reporter(project):
    wrapper = 'program=$1; shift; exec "$program" --test-reporter=junit --test-reporter-destination=own.out "$@"'
    set_up(project, suite("node-test", a=case("a")) | {"wrapper.sh": wrapper})
    assert run(project, "node-test", command="sh wrapper.sh node --test").stdout == ""
    assert take(project) == ["a"] and "testcase" in (project.root / "own.out").read_text()
