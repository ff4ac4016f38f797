import json
import shutil

import pytest
from runner_kit import NODE_MODULES, RUNNER_PATH, needs_all_runners
from servers import free_port, wait_until
from triggering import Agent, names, run_of, trigger

FILES = {
    "price.py": "RATE = 2",
    "test_price.py": "import price\ndef test_rate(): assert price.RATE == 2, 'wrong rate'",
    "test_other.py": "def test_it(): pass",
    "smart-tests.toml": '[run.pytest]\ncommand = ["pytest"]\nsuite = "unit"',
}
CHANGED = {"selectionStrategy": "changed", "selectionParams": {"diffFiles": ["price.py"]}}


@pytest.fixture
def server(project, serve):
    server = serve()
    project.commit(FILES)
    project.run("run", "pytest", "--", "pytest", env=server.env)
    return server


def test_a_waited_run_gives_the_real_verdict_of_the_remotes_commit(project, server):
    checkout = project.clone()
    green = project.git("rev-parse", "HEAD")
    unpushed = checkout.commit()
    red = project.commit({"price.py": "RATE = 33", "smart-tests.toml": '[run.pytest]\ncommand = ["true"]'})
    with Agent(checkout, server):
        run = trigger(server, 422, wait=True, **CHANGED)
        assert (run["status"], run["exitCode"], run["commit"], run["totalCases"]) == ("failed", 1, red, 1)
        assert "wrong rate" in run["cases"][0]["errorMessage"] and run == run_of(server, run)
        run = trigger(server, wait=True, commit=green[:10], **CHANGED)
        assert (run["status"], run["exitCode"], run["commit"], run["passedCases"]) == ("passed", 0, green, 1)
        for where in ({"commit": unpushed}, {"ref": "--orphan"}, {"ref": "main~1"}):
            assert "remote has no" in trigger(server, 422, wait=True, **where)["error"]
    assert checkout.git("rev-parse", "HEAD") == unpushed and checkout.git("status", "--porcelain") == ""
    assert "no agent" in trigger(server, 409, wait=True)["error"]


def test_a_failure_counts_though_the_runner_exits_with_0(project, server):
    project.commit(
        {"price.py": "RATE = 33", "conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 0"}
    )
    with Agent(project.clone(), server):
        run = trigger(server, 422, wait=True, **CHANGED)
    assert (run["status"], run["exitCode"], run["failedCases"]) == ("failed", 1, 1)


def test_each_run_is_taken_once_and_again_if_its_agent_dies(project, server):
    gate, starts = project.scratch / "gate", project.scratch / "starts"
    waits = f"import os, time\ndef test_it():\n  print(1, file=open('{starts}', 'a'), flush=True)\n"
    project.commit({"test_other.py": waits + f"  while not os.path.exists('{gate}'): time.sleep(0.05)"})
    checkout = project.clone()
    with Agent(checkout, server, "--lease", "3") as doomed:
        run = trigger(server)
        wait_until(starts.exists)
        assert run_of(server, run)["status"] == "running"
        doomed.process.kill()
        doomed.process.wait()
    gate.touch()
    with Agent(checkout, server), Agent(checkout, server):
        assert server.ok("GET", f"/api/v1/ci/runs/{run['id']}?wait=true")["passedCases"] == 2
        for other in [trigger(server), trigger(server)]:
            server.ok("GET", f"/api/v1/ci/runs/{other['id']}?wait=true")
    assert len(starts.read_text().split()) == 4


def test_ci_can_run_the_tests_itself(project, server):
    run = trigger(server)
    for name, status in zip(names(run), ("running", "passed")):
        project.call("pytest", name, "--junitxml=report.xml")
        project.record_report(run["sessions"][0]["session"], "report.xml", profile="pytest", env=server.env)
        assert run_of(server, run)["status"] == status
    assert server.ok("GET", f"/api/v1/ci/runs/{run['id']}?wait=true")["exitCode"] == 0


def test_the_agent_selects_at_the_real_commit(project, server):
    project.git("checkout", "--quiet", "-b", "topic")
    project.commit({"tax.py": "", "test_other.py": "import tax\ndef test_it(): assert False"})
    project.git("checkout", "--quiet", "-b", "skipping")
    project.commit({"test_other.py": "import tax, pytest\ndef test_it(): pytest.skip()"})
    project.git("checkout", "--quiet", "main")
    with Agent(project.clone(), server):
        body = {"selectionParams": {"diffFiles": ["tax.py"]}, "wait": True}
        assert trigger(server, 422, ref="topic", **body)["failedCases"] == 1
        assert "was skipped" in trigger(server, 422, ref="skipping", **body)["error"]
        # On main nothing accounts for the file, so every test runs.
        assert trigger(server, ref="main", **body)["passedCases"] == 2
        body["selectionParams"] = {"diffFiles": ["README.md"]}
        assert trigger(server, 422, ref="main", **body)["status"] == "empty"


SERVER = """require('http').createServer((request, response) => {
  response.setHeader('Content-Type', 'text/html');
  response.end(request.url === '/favicon.ico' ? '' : require(`./pages/${request.url.slice(1) || 'index'}.js`)());
}).listen(process.env.PORT, '127.0.0.1');"""
CONFIG = """const port = Number(process.env.PORT);
module.exports = {testDir: 'e2e', expect: {timeout: 500}, webServer: {command: 'node server.js', port},
  use: {baseURL: `http://127.0.0.1:${port}`, launchOptions: {executablePath: process.env.CHROMIUM}}};"""
SPEC = """const {{test, expect}} = require('@playwright/test');
test('{}', async ({{page}}) => {{ await page.goto('{}'); await expect(page.locator('p')).toHaveText('{}'); }});"""


@needs_all_runners
def test_a_web_app_with_real_browser_tests(project, serve):
    server = serve()
    project.env |= server.env | {"PORT": str(free_port()), "CHROMIUM": shutil.which("chromium")}
    project.env |= {"PATH": f"{project.env['PATH']}:{RUNNER_PATH}", "NODE_PATH": str(NODE_MODULES)}
    project.commit(
        {
            ".gitignore": "test-results",
            "smart-tests.toml": '[run.playwright]\ncommand = ["playwright", "test"]',
            "playwright.config.js": CONFIG,
            "server.js": SERVER,
            "components/total.js": "module.exports = '12.00'",
            "pages/cart.js": "module.exports = () => `<p>${require('../components/total')}</p>`",
            "pages/index.js": "module.exports = () => '<p>Home</p>'",
            "pages/login.js": "module.exports = () => '<p>Login</p>'",
            "e2e/cart.spec.js": SPEC.format("shows the total", "/cart", "12.00"),
            "e2e/home.spec.js": SPEC.format("greets", "/", "Home"),
            "e2e/login.spec.js": SPEC.format("lets us in @critical", "/login", "Login"),
        }
    )
    project.run("run", "playwright")
    project.commit({"components/total.js": "module.exports = '13.00'"})
    done = project.run("run", "playwright", "--strategy", "changed", code=1)
    assert [name for name in ("cart", "home", "login") if f"{name}.spec" in done.stdout] == ["cart", "login"]
    body = {"selectionStrategy": "changed", "selectionParams": {"diffFiles": ["components/total.js"]}, "wait": True}
    checkout = project.clone()
    checkout.env = project.env
    with Agent(checkout, server):
        curl = ("curl", "--silent", "--fail-with-body", "-H", f"Authorization: Bearer {server.key}")
        run = json.loads(project.call(*curl, "-d", json.dumps(body), f"{server.url}/api/v1/ci/trigger", code=22).stdout)
    assert names(run) == ["e2e/cart.spec.js", "e2e/login.spec.js"]
    assert [case["status"] for case in run["cases"]] == ["failed", "passed"]
    assert "13.00" in run["cases"][0]["errorMessage"]


def test_a_base_url_reaches_the_tests_only_if_the_agent_allows_it(project, server):
    test = "import os\ndef test_it(): assert os.environ['BASE_URL'] == 'https://pr-7.example.com/shop'"
    settings = FILES["smart-tests.toml"] + '\nbase_urls = ["https://*.example.com"]'
    project.commit({"test_other.py": test, "smart-tests.toml": settings})
    for key, value in (
        ("crawl", True),
        ("mobileScan", {"platform": "android"}),
        ("baseUrl", "https://a.example.com@b"),
    ):
        assert f'"{key}"' in trigger(server, 422, **{key: value})["error"]
    assert "baseUrl" in trigger(server, 409, baseUrl="https://pr-7.example.com")["error"]
    with Agent(project.clone(), server):
        assert trigger(server, wait=True, crawl=False, baseUrl="https://pr-7.example.com/shop")["passedCases"] == 2
        for url in ("http://pr-7.example.com", "https://pr-7.example.com.example.org", "https://a.b.example.com"):
            run = trigger(server, 422, wait=True, baseUrl=url)
            assert "baseUrl" in run["error"] and run["totalCases"] == 0
