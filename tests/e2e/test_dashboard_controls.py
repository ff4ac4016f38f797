"""The dashboard's searches, orders, pages and menus, and that its figures are the real ones."""

import json
import subprocess
import time
from urllib.parse import parse_qs, urlsplit

from harness import BINARY
from known_history import MONDAY, TESTS, hostile_session, import_days
from selenium.webdriver.common.keys import Keys
from servers import wait_until


def query(browser):
    return {name: values[0] for name, values in parse_qs(urlsplit(browser.driver.current_url).query).items()}


def is_in_view(browser, element):
    script = "const box = arguments[0].getBoundingClientRect(); return box.top < innerHeight && box.bottom > 0"
    return browser.driver.execute_script(script, element)


def import_lines(project, lines, suite="unit"):
    project.run("import", "-", "--test-suite", suite, stdin="\n".join(json.dumps(line) for line in lines))


def test_tests_and_rankings_are_searched_sorted_and_paged(project, team, browser):
    project.tests = [f"tests/{'Cart' if n % 2 else 'user'}_{n:03}.py" for n in range(120)]
    import_lines(
        project,
        [{"build": "old", "time": MONDAY, "tests": [[test, 1 + n, "P"] for n, test in enumerate(project.tests)]}],
    )
    browser.sign_in(f"{team.url}/tests", team.key)
    browser.fill(q="cart")
    browser.click("Search")
    carts = project.tests[1::2]
    assert browser.column("tests", 0) == carts[:50] and browser.text(".tabs [aria-current]") == "All 60"
    browser.click("Mean time")
    browser.click("Next")
    assert browser.column("tests", 0) == carts[::-1][50:] and browser.value("q") == "cart"
    browser.click("Mean time")
    assert browser.column("tests", 0) == carts[:50] and browser.text("[aria-sort=ascending]") == "Mean time"

    session = project.start()
    chosen = project.subset(session, "--target", "50%")["tests"]
    project.record(session, chosen, failed=chosen[-1:])
    browser.open(project.shown("report", "--session", session)["url"])
    browser.click("Next", "#ranking")
    assert browser.column("tests", 0)[0] == "51" and is_in_view(browser, browser.all("#tests tbody tr")[0])
    browser.click("Result")
    assert browser.rows("tests")[0][1:3] == [chosen[-1], "Failed"]
    browser.fill(q="CART 119")
    browser.click("Search")
    ((_, name, result, _, reason),) = browser.rows("tests")
    assert (name, result) == (carts[-1], "Not selected") and "budget" in reason
    browser.click(reason)
    assert browser.text(".decision") == project.shown("explain", name)["tests"][0]["reason"] == reason


def test_a_new_session_does_not_shift_the_pages_of_a_list(project, team, browser):
    import_lines(project, [{"build": f"b{n}", "time": MONDAY + n, "tests": [["a.py", 1, "P"]]} for n in range(55)])
    browser.sign_in(team.url, team.key)
    for section, column in (("Sessions", 2), ("Builds", 0)):
        browser.click(section)
        last = int(browser.column(section.lower(), column)[-1][1:])
        project.record(project.start(build=f"new{section}"), ["a.py"])
        browser.click("Next")
        assert browser.column(section.lower(), column)[0] == f"b{last - 1}"
        browser.click("Previous")
        assert browser.column(section.lower(), column)[0] == f"new{section}"


def test_choices_survive_links_back_and_signing_in(project, team, browser):
    import_days(project)
    import_lines(project, [{"build": "w", "time": MONDAY, "tests": [["a.js::it: works", 1, "F"]]}], "web:e2e")
    browser.sign_in(f"{team.url}/tests?suite=web:e2e&period=14&q=it: w#list", team.key)
    assert [browser.value(name) for name in ("suite", "period", "q")] == ["web:e2e", "14", "it: w"]
    assert browser.driver.current_url.endswith("#list")
    browser.click("a.js")
    browser.click("Builds")
    browser.fill(status="failed")
    browser.click("Filter")
    for link in ("w", "web:e2e", "Trends", "smart-tests", "Sessions"):
        browser.click(link)
    assert query(browser) == {"suite": "web:e2e", "period": "14", "status": "failed"}
    assert browser.value("status") == "failed" and len(browser.rows("sessions")) == 1
    browser.fill(status="", suite="")
    browser.click("Filter")
    browser.click("Overview")
    assert query(browser) == {"period": "14"} and browser.text("#runs") == "10"
    browser.fill(period="7")
    browser.click("Show")
    browser.driver.back()
    assert (browser.value("period"), browser.text("#runs")) == ("14", "10")
    browser.open(f"{team.url}/sessions?flavor=os%3Dnone")
    assert browser.value("flavor") == "os=none" and browser.rows("sessions") == []


def test_signing_in_under_tls(project, serve, browser, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    project.call(*"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -out".split(), certificate, "-keyout", key)
    server = serve(tmp_path / "team.sqlite3", "--tls-cert", certificate, "--tls-key", key)
    browser.sign_in(f"{server.url}/builds?branch=fix:it", server.key)
    assert browser.driver.current_url.startswith("https://") and browser.value("branch") == "fix:it"
    assert any(cookie["secure"] and cookie["httpOnly"] for cookie in browser.driver.get_cookies())
    browser.click("Sign out")
    assert browser.text("h1") == "Sign in"


def test_trends_have_months_totals_and_gaps(project, team, browser):
    days = {-20: "P", -19: "F", 0: "P", 1: "F", 5: "F"}
    import_lines(
        project,
        [{"build": f"d{n}", "time": MONDAY + n * 86400, "tests": [["a.py", 10, result]]} for n, result in days.items()],
    )
    browser.sign_in(f"{team.url}/trends", team.key)
    assert browser.texts("[name=period] option")[4:] == ["2026-04", "2026-03"]
    browser.fill(period="2026-04")
    browser.click("Show")
    assert browser.text(".lead") == "2026-04-01 to 2026-04-30, against 2026-03-01 to 2026-03-31"
    assert browser.texts("#runs, #runs + dd, #failed + dd, #time") == [
        "3",
        "Up 50.0% from 2",
        "Up 100.0% from 1",
        "30.0 s",
    ]
    script = "return Object.values(Chart.instances).filter(c => c.config.type == 'line').flatMap(c => c.data.datasets)"
    for line in browser.driver.execute_script(script + ".map(d => ({gaps: d.spanGaps, data: [...d.data]}))"):
        assert not line["gaps"] and [day + 1 for day, value in enumerate(line["data"]) if value is not None] == [
            6,
            7,
            11,
        ]


def test_a_history_without_dates_or_durations_gets_none(project, team, browser):
    import_lines(
        project,
        [
            {
                "build": f"b{n}",
                "tests": [[test, None, "F" if n % 4 == 1 and test == TESTS[0] else "P"] for test in TESTS],
            }
            for n in range(12)
        ],
    )
    browser.sign_in(team.url, team.key)
    assert browser.text("#saved") == "No durations" and browser.text(".lead") == "Undated history"
    for page in (
        "",
        "sessions",
        "builds",
        "builds/b1",
        "tests?list=all",
        f"test?path=file%3D{TESTS[0]}",
        "trends",
        "simulate",
    ):
        browser.open(f"{team.url}/{page}")
        wait_until(lambda: not browser.all("[data-live]"))
        source = browser.driver.page_source
        assert not [
            word for word in ("1969-", "1970-", "undated UTC", "0.00 s", " h ", " min ") if word in source
        ], page
    assert "no durations" in browser.text()


def test_simulate_gives_the_advice_and_misses_of_evaluate_and_notices_a_prune(project, team, browser):
    tests = [f"test_{n:02}.py" for n in range(30)]
    lines = []
    for n in range(120):
        broken = tests[(n * 7 if n % 10 == 9 else n) % 30] if n % 2 else ""
        results = [[test, 1, "F" if test == broken else "P"] for test in tests]
        lines.append(
            {
                "build": f"b{n}",
                "time": MONDAY + n * 3600 - (n < 60) * 400 * 86400,
                "changed": [tests[n % 30]],
                "tests": results,
            }
        )
    import_lines(project, lines)
    browser.sign_in(f"{team.url}/simulate", team.key)
    wait_until(lambda: not browser.all("[data-live]"))
    browser.all("#goal")[0].send_keys(Keys.HOME)
    evaluated = project.run("evaluate", "--confidence", "50%").stdout
    assert " ".join(browser.text("#advice").split()) == " ".join(
        evaluated[evaluated.index("Recommended") :].replace("`", "").split()
    )
    name, build = browser.texts("#misses ul:not([hidden]) li:first-child a")
    assert [build.removeprefix("build "), name] in [line.replace("|", " ").split() for line in evaluated.splitlines()]
    browser.driver.refresh()
    assert browser.text("output") == "50%"

    age = (int(time.time()) - MONDAY) // 86400 + 100
    admin = {"SMART_TESTS_TOKEN": team.token("acme/ws", "--scope", "admin")}
    project.run("prune", "--older-than", f"{age}d", env=admin)
    browser.driver.refresh()
    wait_until(lambda: not browser.all("[data-live]"))
    assert "A replay of 60 sessions" in browser.text(".lead")


def test_simulate_under_ui_uses_the_projects_settings(project, browser):
    project.tests = [f"test_{n:02}.py" for n in range(30)]
    project.train(breaks=30)
    with subprocess.Popen([BINARY, "ui"], cwd=project.root, env=project.env, stdout=subprocess.PIPE, text=True) as ui:
        try:
            browser.open(ui.stdout.readline().strip())
            times = []
            for settings in ("", 'run_all = ["*.py"]'):
                project.write({"smart-tests.toml": settings})
                browser.click("Simulate")
                wait_until(lambda: not browser.all("[data-live]"))
                times.append(browser.text("#time"))
            assert times[0] != times[1] == "100.0%"
        finally:
            ui.terminate()


def test_a_quarantine_is_released_alone_and_a_mistyped_test_has_no_page(team, suite, browser):
    file = suite.tests[0]
    suite.run("quarantine", "add", f"{file}::test_it", "--reason", "the case", "--by", "one")
    browser.sign_in(f"{team.url}/test?path=file%3D{file}&period=7", team.key)
    browser.fill(reason="the file")
    suite.run("quarantine", "add", f"file={file}", "--test-suite", "unit", "--reason", "first", "--by", "two")
    browser.click("Quarantine this")
    assert sorted(row[1:3] for row in browser.rows("quarantines")) == [["first", "two"], ["the case", "one"]]
    browser.click("Release", f"#quarantines tbody tr:nth-child({browser.column('quarantines', 1).index('first') + 1})")
    assert [mark["reason"] for mark in suite.shown("quarantine", "list")] == ["the case"] and browser.value(
        "period"
    ) == "7"
    browser.open(f"{team.url}/test?path=file%3Dtests/tset_ax.py")
    assert f"did you mean {file}" in browser.text() and browser.all("[name=reason]") == []


def test_on_a_phone_every_figure_and_action_is_in_view(project, team, browser):
    import_days(project)
    page = project.shown("report", "--session", hostile_session(project))["url"]
    project.run("quarantine", "add", "flaky.py", "--reason", "It waits for a server that is often slow to start")
    browser.sign_in(page, team.token("acme/ws", "--scope", "admin"))
    beyond = """return [document.body, ...document.querySelectorAll(':is(td, button, a, dd, input, select)')]
        .filter(each => each.getBoundingClientRect().right > innerWidth).map(each => each.outerHTML)"""
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        pages = (
            "sessions builds builds/day9 tests?list=longest test?path=file%3Dflaky.py quarantine simulate trends tokens"
        )
        for address in [page, team.url] + [f"{team.url}/{each}" for each in pages.split()]:
            browser.open(address)
            assert browser.driver.execute_script(beyond) == [], address
        label = "return getComputedStyle(document.querySelector('#tokens td:nth-child(3)'), '::before').content"
        assert "Scope" in browser.driver.execute_script(label)
    finally:
        browser.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
