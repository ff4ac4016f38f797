import http.client
import re
import subprocess
from urllib.parse import urlencode

import pytest
from harness import BINARY
from known_history import HOSTILE, TESTS, hostile_session, import_days
from selenium.webdriver.common.keys import Keys
from servers import wait_until
from triggering import trigger

SECTIONS = "Sessions Builds Tests Quarantine Simulate Observation Trends Tokens Overview".split()


@pytest.fixture
def server(request, project, serve, new_database):
    server = serve(new_database(getattr(request, "param", "sqlite")))
    project.env |= server.env
    return server


@pytest.mark.parametrize("server", ["sqlite", "postgresql"], indirect=True)
def test_the_pages_show_the_known_answers_as_the_commands_do(project, server, browser):
    import_days(project)
    browser.sign_in(f"{server.url}/tests", "wrong")
    assert "unknown or revoked" in browser.text()
    browser.sign_in(f"{server.url}/tests", server.key)
    assert browser.rows("tests") == [["flaky.py", "10", "1", "0", "3", "30.0%", "0.75", "1.00 s"]]
    for name, listed in project.shown("health").items():
        browser.click(name.capitalize().replace("-", " "))
        expected = [[str(test[key]) for key in ("test", "runs", "failures")] for test in listed["tests"]]
        assert [row[:3] for row in browser.rows("tests")] == expected
    browser.click("Overview")
    assert [browser.text(f"#{name}") for name in ("runs", "time", "saved")] == ["10", "3 min 5 s", "None yet"]
    assert "6 failed, 3 had a flake" in browser.text() and "6 more full runs" in browser.text("#needs")
    browser.click("Trends")
    assert (
        browser.rows("days")[1] == ["2026-04-14", "1", "1", "1", "22.0 s", "–", "–"] and len(browser.all("canvas")) == 4
    )
    browser.fill(period="7")
    browser.click("Show")
    assert len(browser.rows("days")) == 7
    for section in ("Sessions", "Builds"):
        browser.click(section)
        browser.fill(status="flaky", branch="main", flavor="os=linux", suite="unit")
        browser.click("Filter")
        (row,) = browser.rows(section.lower())
        assert row[1] == "Flaky" and "day4" in row
    browser.click("day4")
    browser.click("unit")
    assert (browser.text("#goal"), browser.text("#flakes li")) == ("No selection", "flaky.py Output")


def test_the_run_page_and_quarantine(project, server, browser):
    import_days(project)
    session = hostile_session(project)
    report = project.shown("report", "--session", session)
    browser.sign_in(report["url"], server.key)
    assert [browser.text(f"#{name}") for name in ("goal", "selected", "skipped")] == ["manual (3 names)", "3 of 5", "2"]
    assert browser.text("#saved") == f"{report['saved_seconds']:.1f} s" and browser.rows("bins") == [
        ["1/1", "3", "3.00 s", "3.00 s"]
    ]
    assert browser.text("summary").startswith("timed out after # ms 2 cases") and browser.text().count(HOSTILE) >= 4
    assert sorted(row[1:3] for row in browser.rows("tests")) == [
        ["broken.py", "Failed"],
        ["flaky.py", "Flaky"],
        ["steady.py", "Failed"],
    ]
    browser.click("Show skipped")
    assert sorted((row[1], row[4]) for row in browser.rows("tests")) == [
        (name, "no strategy matches it") for name in ("fixed.py", "slow.py")
    ]
    browser.driver.get(browser.all("a[href*=attachments]")[0].get_attribute("href"))
    assert browser.text("body") == HOSTILE
    browser.driver.get_log("browser")
    for name in ("broken.py", "steady.py"):
        browser.open(report["url"])
        browser.click(name)
        browser.fill(reason=HOSTILE)
        browser.click("Quarantine this")
    assert browser.rows("quarantines")[0][1] == HOSTILE and browser.text(".tag") == "quarantined"
    browser.open(report["url"])
    assert "Failed" in browser.text("h1") and "2 failed cases of suite unit went into quarantine" in browser.text()
    for section in SECTIONS:
        browser.click(section)
    browser.click("Quarantine")
    browser.click("Release")
    assert "1 failed case of suite unit went into" in project.verdict("--session", session)["notes"][0]

    printed = re.search(r"Page: +(\S+)", project.subset(project.start(), "--confidence", "99%")["stderr"])[1]
    browser.open(printed)
    assert "untrained" in browser.text("#fallback")
    browser.open(trigger(server, selectionStrategy="tags", selectionParams={"tags": ["none"]})["dashboardUrl"])
    assert "0 tests selected" in browser.text("h1") and browser.text("#selected") == "0 of 5"


def test_no_page_or_list_is_green_for_a_run_that_is_not(suite, server, browser):
    def statuses(page, query=""):
        browser.open(f"{server.url}/{page}{query}")
        return browser.texts(f"#{page} td:nth-child(2) .badge")

    suite.record(suite.start(build="silent"), suite.tests)
    suite.start(build="silent")
    suite.commit()
    for number in (1, 2):
        session = suite.start(build="split")
        suite.record(session, suite.subset(session, "--target", "100%", "--bin", f"{number}/3")["tests"])
    report = suite.shown("report", "--session", session)
    assert (report["status"], report["status_of_all_bins"]) == ("passed", "incomplete")
    assert suite.run("report", "--session", session).stdout.startswith("## ⚠️ Incomplete")
    browser.sign_in(report["url"], server.key)
    assert "Incomplete" in browser.text("h1") and "such as 3/3" in browser.text(".notice.bad")
    assert statuses("builds") == ["Incomplete", "Incomplete"] and statuses("builds", "?status=passed") == []
    assert statuses("sessions") == ["Passed", "Passed", "No results", "Passed"]

    suite.run("quarantine", "add", *suite.tests, "--reason", "why")
    last = suite.start(build="split")
    tests = suite.subset(last, "--target", "100%", "--bin", "3/3")["tests"]
    suite.record(last, tests, failed=tests[:1])
    suite.run("quarantine", "remove", *suite.tests)
    assert statuses("builds") == ["Passed", "Incomplete"] and statuses("sessions", "?status=failed") == []

    suite.record(suite.start(suite="web"), ["a.js"])
    run = trigger(server)
    for each in run["sessions"]:
        tests = [test["name"] for test in run["tests"] if test["suiteName"] == each["suiteName"]]
        suite.record(each["session"], tests, failed=["a.js"])
    browser.open(run["dashboardUrl"])
    assert browser.text("h1").startswith("web") and "Failed" in browser.text("h1")
    browser.click("unit")
    assert "Failed" in browser.text("h1")


def test_observation_simulation_and_paging(project, server, browser):
    project.tests = [f"test_{n:02}.py" for n in range(60)]
    project.commit(dict.fromkeys(project.tests, ""))
    project.train(breaks=30)
    for failed in project.tests[:2]:
        project.commit()
        session = project.start("--observation")
        project.subset(session, "--test", project.tests[0])
        project.record(session, project.tests, failed=[failed])
    browser.sign_in(f"{server.url}/observation", server.key)
    assert [browser.text(f"#{name}") for name in ("caught", "missed", "saved")] == ["50.0%", "1", "1 min 58 s"]
    assert browser.rows("failures")[0][1::2] == ["Missed", "test_01.py"]
    assert [miss["test"] for miss in project.shown("stats", "savings")[0]["observation"]["misses"]] == ["test_01.py"]

    browser.click("Simulate")
    wait_until(lambda: browser.open(f"{server.url}/simulate") or browser.all("#goal"))
    evaluated = project.run("evaluate").stdout
    for goal, keys in (("90%", ""), ("95%", Keys.RIGHT), ("50%", Keys.HOME)):
        browser.all("#goal")[0].send_keys(keys)
        caught, spent = re.search(rf"\| {goal} confidence .*?\((.*?)\) .*? ([\d.]+%)", evaluated).groups()
        assert [browser.text(name) for name in ("output", "#caught", "#time")] == [goal, caught, spent]
    browser.click("Overview")
    promised, achieved, counts, state = browser.rows("promises")[1]
    assert re.search(rf"\| {promised} .*{counts}", project.run("inspect", "model").stdout)
    browser.click("Sessions")
    browser.click("Next")
    assert len(browser.rows("sessions")) == 13


def test_tokens_are_made_once_and_revoked_with_care(team, browser):
    browser.sign_in(f"{team.url}/tokens", team.token("acme/ws", "--scope", "admin", "--label", "mine"))
    assert "the last admin token" in browser.rows("tokens")[0][4] and "Revoke" not in browser.rows("tokens")[0][4]
    own = browser.rows("tokens")[0][0]
    browser.driver.execute_script(
        "document.querySelector('[name=once]').outerHTML = "
        "`<input name=action value=revoke><input name=id value=${arguments[0]}>`",
        own,
    )
    browser.click("Create")
    assert "create another first" in browser.text()

    browser.click("Tokens")
    browser.fill(label=HOSTILE, scope="read")
    browser.click("Create")
    key = browser.text("#key")
    assert team.request("GET", "verification", key=key)[0] == 200
    browser.driver.refresh()
    assert "made its token already" in browser.text() and key not in browser.text()
    assert [row[1:3] for row in browser.rows("tokens")] == [[HOSTILE, "read"], ["mine", "admin"], ["", "write"]]
    browser.click("Revoke")
    assert team.request("GET", "verification", key=key)[0] == 200
    browser.click("Yes, revoke")
    assert team.request("GET", "verification", key=key)[0] == 401

    team.token("acme/ws", "--scope", "admin")
    browser.open(f"{team.url}/tokens?revoke={own}")
    assert "You will be signed out" in browser.text("#confirm")
    browser.click("Yes, revoke")
    assert browser.text("h1") == "Sign in"
    browser.sign_in(f"{team.url}/tokens", team.key)
    assert "admin's token" in browser.text()
    browser.click("Sign out")
    assert browser.text("h1") == "Sign in"


def test_ui_signs_one_browser_in_to_an_empty_store(project, browser):
    with subprocess.Popen([BINARY, "ui"], cwd=project.root, env=project.env, stdout=subprocess.PIPE, text=True) as ui:
        try:
            link = ui.stdout.readline().strip()
            browser.open(link)
            assert link.startswith("http://127.0.0.1:") and "smart-tests run" in browser.text()
            for section in SECTIONS:
                browser.click(section)
            project.record(project.start(), TESTS)
            browser.click("Overview")
            assert browser.text("#runs") == "1"
            browser.driver.delete_all_cookies()
            browser.open(link)
            assert "works once" in browser.text()
        finally:
            ui.terminate()
    assert ui.returncode == 0


def test_forms_need_their_key_their_site_and_their_scope(project, server):
    def send(path, form=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        answer = connection.getresponse()
        return answer.status, answer.headers, answer.read().decode()

    def signed_in(key):
        status, headers, _ = send("/sign-in", {"token": key, "next": "//elsewhere.example.com"})
        cookie, *attributes = headers["Set-Cookie"].split("; ")
        assert headers["Location"] == "/" and {"HttpOnly", "SameSite=Lax"} < set(attributes) and key[-20:] not in cookie
        return cookie, re.search(r'name="form_key" value="(\w+)"', send("/", Cookie=cookie)[2])[1]

    page = "/sessions/" + project.start().rsplit("/")[-1].strip()
    form = {"test": "a.py", "reason": "why"}
    cookie, form_key = signed_in(server.key)
    reader, readers_key = signed_in(server.token("acme/other", "--scope", "read"))
    assert [send(page, Cookie=each)[0] for each in ("", reader, cookie)] == [401, 404, 200]
    assert send("/quarantine", form, Cookie=cookie)[0] == 403
    assert (
        send("/quarantine", form | {"form_key": form_key}, Cookie=cookie, Origin="https://other.example.com")[0] == 403
    )
    assert send("/quarantine", form | {"form_key": readers_key}, Cookie=reader)[0] == 403
    assert project.shown("quarantine", "list") == []
    assert send("/quarantine", form | {"form_key": form_key}, Cookie=cookie)[0] == 303
    assert server.request("GET", "verification", headers={"Cookie": cookie}, key="")[0] == 401
