"""Each built-in driver in each kind of trouble, with and without a quarantined failure beside it."""

import re

import pytest
from runner_kit import needs_all_runners
from troubled_samples import CHEAP, SLOW

DRIVERS = [pytest.param(each, id=each.sample.profile) for each in CHEAP]
DRIVERS += [pytest.param(each, id=each.sample.profile, marks=needs_all_runners) for each in SLOW]
TROUBLES = ["crash", "hook", "load error", "fail-fast", "time-out"]
# These cannot be kept from stopping at a quarantined failure, and then the run says that it is incomplete.
# So does Jest, but only at the end of a file.
STOPPED_BY_A_QUARANTINE = ("vitest", "playwright")


@pytest.mark.parametrize("driver", DRIVERS)
def test_run_the_gate_and_the_page_agree(project, serve, browser, driver):
    def play(trouble, flaky, command=driver.sample.command):
        build = f"{trouble} {flaky} {len(command)}"
        env = {"TROUBLE": trouble} | ({"FLAKY": "1"} if flaky else {})
        done = project.shell(
            f"smart-tests run {driver.sample.profile} --build '{build}' -- {command}", env=env, code=None
        )
        verdict = re.search(r"^Verdict: (\w+)", done.stderr, re.MULTILINE)[1]
        answer = project.verdict("--build", build)
        browser.open(f"{server.url}/sessions/{project.exported()[-1]['smart_tests']['session']['id']}")
        on_the_page = browser.text("h1 .badge").lower().replace("no results", "incomplete")
        assert verdict == answer["verdict"] == on_the_page and (done.returncode == 0) == (verdict == "passed"), build
        print(f"{build}:\n{done.stdout}{done.stderr}")
        return answer

    server = serve()
    project.env |= server.env
    driver.sample.set_up(project)
    browser.sign_in(server.url, server.key)
    project.run("quarantine", "add", driver.flaky, "--reason", "flaky")
    fail_fast = f"{driver.sample.command} {driver.fail_fast}"

    assert play("none", False)["verdict"] == "passed"
    excused = play("none", True)
    assert (excused["verdict"], excused["quarantinedFailures"]) == ("passed", 1)
    stopped = driver.sample.profile in STOPPED_BY_A_QUARANTINE
    assert (play("none", True, fail_fast)["verdict"] == "passed") != stopped
    assert play("own hook", False)["verdict"] == "failed"

    commands = {"fail-fast": fail_fast, "time-out": driver.time_out.format(driver.sample.command)}
    for trouble in TROUBLES:
        project.write(driver.broken_file if trouble == "load error" else {})
        for flaky in (False, True):
            assert play(trouble, flaky, commands.get(trouble, driver.sample.command))["verdict"] != "passed"
        for name in driver.broken_file:
            (project.root / name).unlink(missing_ok=True)
