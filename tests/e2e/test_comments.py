"""`report --build --comment`, against our own stand-in for GitHub and GitLab."""

import json
import time

import pytest
from forge import OWN, Forge
from known_history import HOSTILE, failing
from red_build import record_main, record_pull_request


@pytest.fixture
def forge(project):
    record_main(project)
    record_pull_request(project)
    with Forge() as forge:
        yield forge
        forge.shutdown()


def github(project, forge, token="writer", run=5):
    event = project.file(json.dumps({"number": 7, "pull_request": {"number": 7}}), ".json")
    names = {"ACTIONS": "true", "API_URL": forge.url, "REPOSITORY": "acme/shop", "TOKEN": token, "WORKFLOW": "CI"}
    names |= {"EVENT_NAME": "pull_request", "EVENT_PATH": str(event), "REF": "refs/pull/7/merge", "RUN_ID": str(run)}
    return {f"GITHUB_{name}": value for name, value in names.items()}


def gitlab(project, forge, token="writer", run=5):
    names = {"API_V4_URL": forge.url, "PROJECT_ID": "42", "MERGE_REQUEST_IID": "7", "JOB_TOKEN": "job"}
    names |= {"PIPELINE_ID": str(run)}
    return {f"CI_{name}": value for name, value in names.items()} | {"GITLAB_CI": "true", "GITLAB_TOKEN": token}


def comment(project, env, build="pr:1"):
    return project.run("report", "--build", build, "--comment", env=env)


@pytest.mark.parametrize("host", [github, gitlab])
def test_one_comment_is_kept_up_to_date_among_many(project, forge, host):
    for number in range(230):
        forge.add(f"Remark {number}")
    printed = comment(project, host(project, forge)).stdout
    assert len(forge.own()) == 1 and forge.own()[0].endswith(printed.strip())
    # Someone quotes our comment, and a job that finished at the same moment has added a second one.
    forge.add(forge.own()[0])
    forge.add(forge.own()[0], OWN)
    comment(project, host(project, forge, run=6), "main1")
    assert len(forge.own()) == 1 and "Passed" in forge.own()[0] and "Failed" in forge.comments[-1]["body"]

    forge.requests.clear()
    assert "up to date" in comment(project, host(project, forge, run=6), "main1").stderr
    assert "later run" in comment(project, host(project, forge, run=5)).stderr
    assert set(forge.requests) == {"GET"}


@pytest.mark.parametrize(
    "host, token, hint", [(github, "reader", "fork"), (github, "", "fork"), (gitlab, "", "GITLAB_TOKEN")]
)
def test_without_permission_it_says_so_and_the_job_goes_on(project, forge, host, token, hint):
    done = comment(project, host(project, forge, token))
    assert "no comment" in done.stderr and hint in done.stderr and "Failed" in done.stdout and forge.own() == []


def test_a_short_rate_limit_is_waited_for_and_a_long_one_is_not(project, forge):
    forge.refusals = [(429, {"Retry-After": 1})]
    comment(project, github(project, forge))
    assert len(forge.own()) == 1
    forge.requests.clear()
    forge.refusals = [(403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 3000})]
    assert "rate limit" in comment(project, github(project, forge)).stderr and forge.requests == ["GET"]
    forge.refusals = [(502, {})]
    assert "HTTP 502" in comment(project, github(project, forge)).stderr
    assert "not for a GitHub pull request" in comment(project, {}).stderr


def test_github_gets_a_step_summary_and_annotations_at_the_failing_lines(project, forge):
    summary = project.file("Earlier step\n", ".md")
    env = github(project, forge, "reader") | {"GITHUB_STEP_SUMMARY": str(summary)}
    done = comment(project, env)
    assert summary.read_text() == "Earlier step\n" + done.stdout
    assert [line for line in done.stderr.splitlines() if line.startswith("::")] == [
        "::error file=tests/test_cart.py,line=12,title=tests/test_cart.py%3A%3Atwo::assert 7 == 12%0Anew",
        "::error file=tests/test_cart.py,title=tests/test_cart.py%3A%3Aone::KeyError: 'vat'%0A"
        f"failing since build main2, of {time.strftime('%Y-%m-%d', time.gmtime())}",
    ]


def test_what_a_test_prints_cannot_command_the_ci_system(project, forge):
    message = "boom\n::stop-commands::x\n```\n::error::" + HOSTILE
    project.record_report(project.start(build="evil"), project.file(failing(["a.py"], message)))
    done = comment(project, github(project, forge), "evil")
    commands = [line for line in (done.stdout + done.stderr).splitlines() if line.strip().startswith("::")]
    assert len(commands) == 1 and commands[0].startswith("::error file=a.py,")


def test_a_green_comment_does_not_outlive_a_build_that_recorded_nothing(project, forge):
    comment(project, github(project, forge), "main1")
    project.run("report", "--build", "died", "--comment", env=github(project, forge, run=6), code=1)
    assert "Incomplete" in forge.own()[0] and "Passed" not in forge.own()[0]
