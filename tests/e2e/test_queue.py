"""`run --queue` with real workers: what each takes, and that nothing is lost when they or the server die."""

import json
import random
import signal
import time
from collections import Counter

import pytest
from balancer import Balancer
from queue_kit import PYTEST, Worker, gate, notes, runs, set_up
from runner_kit import needs_all_runners
from runner_samples import CHEAP, SLOW
from servers import wait_until

SHORT_LEASE = ("--lease", "2s")
EVERY_MODE = pytest.mark.parametrize("mode", ["embedded", "sqlite", "postgresql"])


def holding(project, name, *options, **env):
    """A worker that is inside the first test of its batch."""
    worker = Worker(project, name, *options, HOLD="any", **env)
    wait_until(lambda: runs(project, name))
    return worker


def release(project):
    (project.scratch / "go").touch()


def names_with_results(project):
    return sorted({name.rpartition("=")[2] for line in project.exported() for name, *_ in line["tests"]})


def github(attempt):
    return {"GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": "7", "GITHUB_JOB": "test", "GITHUB_RUN_ATTEMPT": str(attempt)}


def gitlab(job_id, index, name="test"):
    names = {"CI_JOB_NAME": f"{name} {index}/2", "CI_NODE_INDEX": str(index)}
    return {"GITLAB_CI": "true", "CI_PIPELINE_ID": "7", "CI_JOB_ID": str(job_id)} | names


@EVERY_MODE
def test_workers_share_the_tests_and_pytest_starts_once(project):
    names = set_up(project)
    first = holding(project, "a")
    second = Worker(project, "b")
    wait_until(lambda: "Batch 2" in second.log.read_text())
    assert gate(project) == "incomplete"
    release(project)
    assert "Verdict: passed" in first.end() and "as its worker 2" in second.end()
    assert runs(project) == Counter(names) and gate(project) == "passed"
    assert len({process for *_, process in notes(project)}) == len(notes(project, "sessions")) == 2
    assert "Other workers have run all tests" in Worker(project, "late").end()
    model = json.loads(project.run("inspect", "model", "--json").stdout)["suites"][0]
    assert model["full_runs"] == 1


def test_the_users_report_has_all_batches_and_a_copy_of_the_store_has_the_verdict(project):
    names = set_up(project)
    log = Worker(project, "a", command=(*PYTEST, "--junitxml=own.xml"), BREAK=names[4]).end(1)
    assert "Batch 3" in log and (project.root / "own.xml").read_text().count("<testcase") == len(names)
    assert "Verdict: failed, because 1 case failed." in log
    copy = project.clone()
    copy.run("import", "-", stdin=project.run("export").stdout)
    assert gate(copy) == "failed"
    assert "the others have not passed them all" in Worker(project, "late", command=(*PYTEST, "--junitxml=b.xml")).end(
        1
    )


@pytest.mark.parametrize("options", [["--confidence", "90%"], ["--strategy", "changed"], ["--target", "20%"]])
def test_a_queue_has_only_the_selection_and_its_workers_record_traces(project, options):
    uses = "import price\ndef test_price(): assert price.of() == 1\n"
    more = {"price.py": "def of(): return 1\n", "tests/test_price.py": uses, "smart-tests.toml": 'learning_runs = "0%"'}
    set_up(project, more=more)
    assert "Recorded what 19 tests execute" in Worker(project, "first", build="main").end()
    project.git("checkout", "--quiet", "-b", "topic")
    project.commit({"price.py": "def of(): return 2\n"})
    Worker(project, "a", *options).end(1)
    assert "test_price" in runs(project, "a") and len(runs(project, "a")) < 10 and gate(project) == "failed"


@EVERY_MODE
def test_a_dead_workers_tests_go_to_another(project):
    names = set_up(project)
    dead = holding(project, "dead", "--lease", "5s")
    other = Worker(project, "other")
    time.sleep(6)
    assert other.process.poll() is None and not runs(project, "dead") & runs(project, "other")
    dead.process.kill()
    other.end()
    assert sorted(runs(project, "other")) == names and gate(project) == "passed"


def test_a_worker_that_is_told_to_stop_gives_its_batch_back_at_once(project):
    names = set_up(project)
    stopped = holding(project, "stopped", "--lease", "1h")
    stopped.process.terminate()
    assert "Verdict: incomplete" in stopped.end(None) and stopped.process.returncode != 0
    Worker(project, "other").end()
    assert sorted(runs(project, "other")) == names and gate(project) == "passed"


def test_a_test_that_kills_its_worker_again_is_failed_by_name(project):
    names = set_up(project)
    for name in "ab":
        Worker(project, name, *SHORT_LEASE, KILL=names[1]).end(-signal.SIGKILL)
    assert "test_0_1 has failed. Two workers have died" in Worker(project, "c", KILL=names[1]).end(1)
    assert runs(project)[names[1]] == 2 and sorted(runs(project)) == names
    shown = project.run("gate", "--build", "b", code=1).stdout
    assert "test_0_1" in shown and "no result" not in shown


def test_a_test_that_ends_the_runner_does_not_take_its_batch_along(project):
    crash = "import os\ndef test_a(): os.abort()\ndef test_b(): pass\n"
    names = set_up(project, cases=9, more={"tests/test_crash.py": crash})
    assert "Going on with" in Worker(project, "a").end(None)
    assert runs(project) == Counter([*names, "test_a", "test_b"]) and gate(project) == "failed"


def test_a_session_fixture_that_fails_in_the_end_fails_the_job_until_it_is_run_again(project):
    set_up(project)
    Worker(project, "a", TEARDOWN="1", **github(1)).end(1)
    assert gate(project) == "failed"
    Worker(project, "again", **github(2)).end()
    assert runs(project, "again") and gate(project) == "passed"


def test_a_job_that_is_run_again_for_a_flake_also_repeats_what_led_to_a_failed_teardown(project):
    names = set_up(project, more={"tests/test_rare.py": "def test_rare(rarely_used): pass\n"})
    Worker(project, "a", RARE_TEARDOWN="1", BREAK=names[0], **gitlab(1, 1)).end(1)
    Worker(project, "again", RARE_TEARDOWN="1", **gitlab(2, 1)).end(1)
    assert gate(project) == "failed"
    Worker(project, "third", **gitlab(3, 1)).end()
    assert gate(project) == "passed"


def test_a_second_step_with_the_same_command_runs_everything_again(project):
    names = set_up(project)
    for name in "ab":
        Worker(project, name, **github(1)).end()
    Worker(project, "a", BREAK=names[3], **github(1)).end(1)
    Worker(project, "b", **github(1)).end(1)
    assert runs(project) == Counter(2 * names) and gate(project) == "failed"


def test_a_file_that_did_not_load_is_cleared_when_its_jobs_are_run_again(project):
    more = {"tests/test_fragile.py": "import fragile\ndef test_fragile(): pass\n"}
    set_up(project, more=more | {"fragile.py": "import os\nassert 'UNLOADABLE' not in os.environ\n"})
    # The first cannot list the tests. The third goes by the second's listing, and finds out in its batch.
    assert "cannot be listed" in Worker(project, "unlisted", UNLOADABLE="1", **gitlab(1, 1)).end(2)
    other = holding(project, "other", **gitlab(2, 2))
    assert "leaves the rest to the others" in Worker(project, "remembering", UNLOADABLE="1", **gitlab(3, 3)).end(2)
    release(project)
    other.end()
    for index in (1, 3):
        assert gate(project) == "failed"
        Worker(project, f"again{index}", **gitlab(10 + index, index)).end()
    assert gate(project) == "passed"


@pytest.mark.parametrize("job", [github, lambda attempt: gitlab(attempt, 1)], ids=["github", "gitlab"])
def test_a_job_that_is_run_again_repeats_its_failures(project, job):
    names = set_up(project)
    Worker(project, "first", BREAK=names[7], PYTHON_VERSION="3.12.1", **job(1)).end(1)
    project.env["PYTHON_VERSION"] = "3.12.2"
    Worker(project, "second", BREAK=names[7], **job(2)).end(1)
    assert runs(project, "second") == {names[7]: 1} and gate(project) == "failed"
    Worker(project, "third", **job(3)).end()
    assert runs(project, "third") == {names[7]: 1} and gate(project) == "passed"


def test_a_job_that_is_run_again_takes_up_what_it_left_without_waiting_for_its_lease(project):
    names = set_up(project)
    holding(project, "dead", "--lease", "1h", **gitlab(1, 1)).process.kill()
    Worker(project, "again", **gitlab(2, 1)).end()
    assert runs(project, "again") == Counter(names) and gate(project) == "passed"


def test_copies_of_a_job_share_a_queue_and_legs_of_a_matrix_do_not(project):
    names = set_up(project, files=1)
    Worker(project, "one", **gitlab(1, 1, "test: [3.11]")).end()
    Worker(project, "copy", **gitlab(2, 2, "test: [3.11]")).end()
    Worker(project, "leg", **gitlab(3, 1, "test: [3.12]")).end()
    Worker(project, "image", PYTHON_VERSION="3.13.1", **gitlab(4, 1, "test: [3.12]")).end()
    Worker(project, "node18", **gitlab(7, 1, "node 18")).end()
    Worker(project, "node20", **gitlab(8, 2, "node 20")).end()
    Worker(project, "java17", SMART_TESTS_JOB="java 17").end()
    Worker(project, "java21", SMART_TESTS_JOB="java 21").end()
    Worker(project, "named", "--queue-name", "q", **gitlab(5, 1, "left")).end()
    Worker(project, "namesake", "--queue-name", "q", **gitlab(6, 1, "right")).end()
    legs = ["one", "leg", "image", "node18", "node20", "java17", "java21", "named"]
    assert Counter(by for _, by, _ in notes(project)) == dict.fromkeys(legs, len(names))


def test_retries_and_a_quarantine_work_in_any_batch(project):
    flaky = "import os\ndef test_flaky():\n    assert os.path.exists('seen') or not open('seen', 'w')\n"
    names = set_up(project, more={"tests/test_flaky.py": flaky})
    project.run("quarantine", "add", f"tests/test_f5.py::{names[-1]}", "--reason", "slow")
    log = Worker(project, "a", "--retries", "1", BREAK=names[-1]).end()
    assert "1 case passed only on a retry" in log and "is in quarantine" in log
    assert runs(project) == Counter([*names, "test_flaky", "test_flaky"]) and gate(project) == "passed"


@pytest.mark.parametrize("mode", ["embedded", "sqlite"])
def test_fail_fast_stops_all_workers(project):
    names = set_up(project)
    waiting = holding(project, "waiting", "--fail-fast", **github(1))
    Worker(project, "failing", "--fail-fast", BREAK=" ".join(names), **github(1)).end(1)
    assert "another worker has failed" in waiting.end(1)
    assert sum(runs(project).values()) == 2 and gate(project) == "failed"
    Worker(project, "again", "--fail-fast", **github(2)).end()
    assert sorted(runs(project, "again")) == names and gate(project) == "passed"


@pytest.mark.parametrize("mode", ["sqlite"])
def test_without_the_server_a_worker_runs_all_that_it_does_not_know_to_be_done(project):
    names = set_up(project)
    dead = holding(project, "dead", *SHORT_LEASE)
    worker = Worker(project, "a", HOLD=names[-1])
    wait_until(lambda: names[-1] in runs(project))
    project.server.kill()
    dead.process.kill()
    release(project)
    assert "the queue is out of reach" in worker.end()
    assert runs(project, "a") == Counter(names)
    project.server.start()
    assert gate(project) == "passed"


@pytest.mark.parametrize("mode", ["sqlite"])
def test_a_restart_of_the_server_costs_no_test(project):
    names = set_up(project)
    worker = holding(project, "a")
    project.server.kill()
    release(project)
    wait_until(lambda: "waits in" in worker.log.read_text())
    project.server.start()
    assert "Sent 1 upload" in worker.end() and runs(project) == Counter(names) and gate(project) == "passed"


def test_ids_that_differ_between_workers_run_and_xdist_gets_a_call_for_each_batch(project):
    drawn = "import os, pytest\n@pytest.mark.parametrize('n', [os.environ['WORKER']])\ndef test_drawn(n): pass\n"
    names = set_up(project, files=3, more={"tests/test_drawn.py": drawn})
    command = (*PYTEST, "-p", "xdist", "-n", "1")
    for worker in [Worker(project, name, command=command) for name in "ab"]:
        worker.end()
    assert runs(project) == Counter([*names, "test_drawn[a]", "test_drawn[b]"]) and gate(project) == "passed"


@pytest.mark.parametrize("seed", range(3))
def test_workers_and_a_replica_die_at_random(project, serve, new_database, seed):
    dice, database = random.Random(seed), new_database("postgresql")
    names = set_up(project, files=12, seconds=0.15)
    replicas = [serve(database), serve(database)]
    with Balancer([replica.port for replica in replicas]) as balancer:
        project.env |= replicas[0].env | {"SMART_TESTS_BASE_URL": balancer.url}
        workers = [Worker(project, name, *SHORT_LEASE) for name in "abcd"]
        wait_until(lambda: len({by for _, by, _ in notes(project)}) == 4 or len(notes(project)) > 20)
        victims = [dice.choice(replicas), *(worker.process for worker in workers[: 2 + seed])]
        for victim in dice.sample(victims, len(victims)):
            time.sleep(dice.uniform(0, 0.3))
            victim.kill()
        for worker in workers:
            worker.end(None)
        assert gate(project) != "passed" or names_with_results(project) == names
        Worker(project, "spare").end(None)
        assert names_with_results(project) == names


@pytest.mark.parametrize(
    "sample",
    [sample for sample in CHEAP if sample.command]
    + [pytest.param(sample, marks=needs_all_runners) for sample in SLOW if sample.command],
    ids=lambda sample: sample.profile,
)
def test_every_driver_serves_a_queue(project, sample):
    sample.set_up(project)
    done = project.shell(f"smart-tests run {sample.profile} --queue --build b -- {sample.command}")
    assert "smart-tests: warning" not in done.stderr and gate(project) == "passed"
    reports = project.exported()[-1]["smart_tests"]["reports"]
    assert len([case for report in reports for case in report["cases"] if case[2] != "S"]) == sample.cases


def test_a_template_serves_a_queue(project):
    command = '["python3", "-m", "pytest", "-o", "junit_family=xunit1", "--junitxml={report}", "{tests}"]'
    names = set_up(
        project, more={"smart-tests.toml": f'[run.file]\ncommand = {command}\nlist = ["git", "ls-files", "tests"]'}
    )
    assert "Batch 2" in Worker(project, "a", profile="file", command=()).end()
    assert runs(project) == Counter(names) and gate(project) == "passed"


@pytest.mark.parametrize("mode", ["sqlite"])
def test_the_page_has_a_timeline_and_says_when_more_workers_would_not_help(project, browser):
    names = set_up(project, more={"tests/test_long.py": "import time\ndef test_long(): time.sleep(1.5)\n"})
    Worker(project, "first", build="main").end()
    project.commit()
    dead = holding(project, "dead", *SHORT_LEASE)
    dead.process.kill()
    log = Worker(project, "a", BREAK=names[0]).end(1)
    advice = "more than 2 workers would not help: none can finish before tests/test_long.py::test_long"
    assert advice in log
    browser.sign_in(project.server.url, project.server.key)
    browser.open(log.rpartition("More: ")[2].strip())
    assert [row[0][-8:] for row in browser.rows("jobs")[1:]] == ["worker 2", "worker 1"]
    browser.click("", "#jobs")
    assert [row[0] for row in browser.rows("workers")] == ["Worker 1 Died", "Worker 2 Finished"]
    assert all(browser.all(f"#workers rect.{kind}") for kind in ("lost", "failed", "passed"))
    assert advice in browser.text("#advice")


def test_options_that_do_not_go_with_it_are_refused(project):
    for options in (["--queue", "--bin", "1/2"], ["--queue", "--repeat", "2"], ["--lease", "5s"]):
        assert "--queue" in project.refusal("run", "pytest", *options, *PYTEST)
