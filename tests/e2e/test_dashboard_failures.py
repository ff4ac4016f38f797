"""From a red build to its cause, in a browser."""

import json

from queue_kit import Worker, notes, set_up
from red_build import CART, FILES, SLOW, TAX, record_main, record_pull_request, report
from servers import wait_until
from triggering import Agent, trigger


def test_the_page_of_a_build_leads_to_every_job_output_and_reason(project, team, browser):
    record_main(project)
    sessions = record_pull_request(project)
    page = project.shown("report", "--build", "pr:1")["url"]
    browser.sign_in(page, team.key)
    assert browser.text("h1") == "Build pr:1 Failed" and browser.texts("#skipped, #saved") == ["2", "4.00 s"]
    assert browser.texts("h2")[0] == "2 failures, 1 new"
    assert browser.texts("summary code") == ["assert 7 == 12", "KeyError: 'vat'"]
    new, old = browser.texts("#failures li")
    assert f"{CART}::two New" in new and "New" not in old and "failing since build main2" in old
    assert browser.column("jobs", 1)[:2] == ["Failed", "Failed"] and browser.column("jobs", 1)[3:] == ["Passed"] * 3

    browser.click("Output", "#flakes")
    assert browser.texts(".attempt .badge") == ["Failed", "Passed"] and "the first try was refused" in browser.text()
    browser.click("Its job")
    assert browser.driver.current_url.endswith(f"/sessions/{sessions[TAX]}")
    browser.click("The whole build")
    browser.click(SLOW)
    assert browser.texts(".reasons .badge, .decision") == ["Skipped", "no strategy matches it"]

    browser.open(page)
    browser.click(f"{CART}::two")
    assert "assert 7 == 12" in browser.text("#failure") and "log of two" in browser.text("#failure")
    assert browser.text("#explanation .badge") == "Selected"
    # The history's rows lead to the bin that had the test, whichever bin came last.
    for file in (FILES[0], *(file for file in sessions if sessions[file] != sessions[CART])):
        browser.open(f"{team.url}/test?path=file%3D{file}")
        row = browser.column("history", 3).index("os=linux") + 1
        browser.click("20", f"#history tbody tr:nth-child({row})")
        assert browser.driver.current_url.endswith(f"/sessions/{sessions[file]}")
    other = team.token("acme/other")
    browser.click("Builds")
    link = browser.all("#builds a")[0].get_attribute("href")
    browser.click("Sign out")
    browser.sign_in(link, other)
    assert browser.text("h1") == "Not found"


def test_every_failure_of_a_large_group_has_its_output(project, team, browser):
    cases = [f"case{n:03}" for n in range(60)]
    errors = {(CART, name): f"Timeout after {n} ms" for n, name in enumerate(cases)}
    project.record_report(project.start(build="red"), report(project, [CART], errors, cases))
    browser.sign_in(f"{team.url}/builds/red", team.key)
    assert browser.texts("summary code") == ["Timeout after # ms"]
    browser.click("Output", "#failures li:nth-child(4)")
    assert browser.texts(".attempt pre") == ["Timeout after 3 ms", "log of case003"]
    browser.driver.back()
    browser.click("The next of 10 more")
    browser.click("Output", "#failures li:nth-child(10)")
    assert "Timeout after 59 ms" in browser.text()


def test_a_miss_leads_to_the_job_in_which_it_failed(team, suite, browser):
    sessions = []
    for number in (1, 2):
        sessions.append(suite.start("--observation", build="seen"))
        tests = suite.subset(sessions[-1], "--test", suite.tests[0], "--bin", f"{number}/2")["tests"]
        suite.record(sessions[-1], tests, failed=[test for test in tests if test != suite.tests[0]][: number == 1])
    browser.sign_in(f"{team.url}/observation", team.key)
    assert browser.column("failures", 1) == ["Missed"]
    browser.click("20", "#failures")
    assert browser.driver.current_url.endswith(sessions[0].strip().rsplit("/", 1)[1]) and "Failed" in browser.text("h1")


def test_lists_tell_apart_why_a_session_ran_what_it_ran(team, suite, browser):
    for options in (
        ("--confidence", "99%"),
        ("--confidence", "99%", "--fallback-mode", "random-sample", "--fallback-sampling-target", "50%"),
        ("--tag", "none", "--allow-empty"),
    ):
        suite.commit()
        session = suite.start()
        tests = suite.subset(session, *options)["tests"]
        if tests:
            suite.record(session, tests)
    trigger(team)
    browser.sign_in(f"{team.url}/sessions", team.key)
    rows = browser.rows("sessions")[:4]
    assert [row[1] for row in rows] == ["Queued", "0 tests selected", "Passed", "Passed"]
    assert rows[2][4].startswith("random sample") and rows[3][4] == "fallback 20 of 20"
    browser.click("Builds")
    assert browser.column("builds", 1)[:2] == ["Queued", "0 tests selected"]


def test_a_dead_worker_is_called_that(project, team, browser):
    set_up(project, files=1)
    worker = Worker(project, "one", "--lease", "2s", HOLD="any")
    wait_until(lambda: notes(project))
    browser.sign_in(f"{team.url}/sessions", team.key)
    assert browser.column("sessions", 1) == ["Running"]
    worker.process.kill()
    (project.scratch / "go").touch()
    wait_until(lambda: "its worker died" in browser.column("sessions", 1)[0])
    browser.click("b", "#sessions")
    assert "its worker died" in browser.column("jobs", 1)[0] and "Passed" not in browser.text("h1")


def test_a_queued_run_updates_by_itself_and_leaves_no_twin(project, team, browser):
    settings = '[run.pytest]\ncommand = ["pytest"]\nsuite = "unit"'
    project.commit({"test_a.py": "def test_it(): pass", "smart-tests.toml": settings})
    project.run("run", "pytest", "--", "pytest")
    checkout = project.clone()
    project.git("checkout", "--quiet", "-b", "topic")
    project.commit({"test_topic.py": "def test_it(): pass"})
    project.run("run", "pytest", "--", "pytest")
    project.git("checkout", "--quiet", "main")
    run = trigger(team, ref="main")
    assert "test_topic" not in json.dumps(run["tests"]) and "test_topic" in json.dumps(
        trigger(team, ref="topic")["tests"]
    )

    browser.sign_in(run["dashboardUrl"], team.key)
    assert "Queued" in browser.text("h1") and browser.all(".notice.bad") == []
    browser.fill(q="half typed")
    field = browser.driver.switch_to.active_element
    with Agent(checkout, team):
        wait_until(lambda: "Passed" in browser.driver.execute_script("return document.querySelector('h1').textContent"))
        assert browser.driver.switch_to.active_element == field and browser.value("q") == "half typed"
        assert browser.text("#cases") == "1"
        browser.click("Sessions")
        wait_until(lambda: browser.column("sessions", 1) == ["Passed"] * 4)
    browser.click("Builds")
    assert browser.column("builds", 1) == ["Passed"] * 4
