"""What the tracers of Vitest, Jest and Playwright record, as shown by the tests that a later change selects."""

import json
import shutil

import pytest
from javascript_kit import results, set_up
from runner_kit import needs_all_runners
from servers import free_port

pytestmark = needs_all_runners

SETTINGS = {"smart-tests.toml": 'learning_runs = "0%"\n', ".gitignore": "node_modules\ncoverage\ntest-results\n"}
SHOP = """const RATE = 2;

function tax(price) {
  return price * RATE;
}

const discount = (price) => {
  return price - 1;
};

function unused() {
  return 'never';
}

"""
SERVE = """const server = require('http').createServer((request, response) => response.end());
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
await (await fetch(`http://127.0.0.1:${server.address().port}`)).text();
server.closeAllConnections();
server.close();"""
BODIES = {
    "tax": "shop.tax(1);",
    "discount": "shop.discount(1);",
    "data": "require('fs').readFileSync('data/prices.txt'); require('../data/names.json');",
    "child": "require('child_process').execFileSync('true');",
    "server": SERVE,
}
RUNNERS = {
    "vitest": {
        "command": ["vitest", "--globals"],
        "import": "import * as shop from '../src/shop';",
        "files": {
            "src/shop.ts": SHOP.replace("(price)", "(price: number)") + "export {tax, discount, unused};\n",
            "vitest.config.mjs": "export default {test: {globalSetup: './start.js'}};",
            "start.js": "import {seed} from './src/seed.js';\nexport default () => { seed(); };\n",
            "src/seed.js": "export function seed() {\n  return 'seed';\n}\n",
        },
    },
    "jest": {
        "command": ["jest"],
        "import": "const shop = require('../src/shop');",
        "files": {
            "src/shop.js": SHOP + "module.exports = {tax, discount, unused};\n",
            "jest.config.js": "module.exports = {globalSetup: './start.js'};",
            "start.js": "const {seed} = require('./src/seed.js');\nmodule.exports = async () => { seed(); };\n",
            "src/seed.js": "exports.seed = function () {\n  return 'seed';\n};\n",
        },
    },
}


class Shop:
    def __init__(self, project, runner, names=BODIES):
        self.project, self.runner, self.parts = project, runner, RUNNERS[runner]
        self.source = next(name for name in self.parts["files"] if "shop" in name)
        tests = {
            f"tests/{name}.test.js": f"{self.parts['import']}\ntest('works', async () => {{\n{BODIES[name]}\n}});\n"
            for name in names
        }
        set_up(project, SETTINGS | self.parts["files"] | tests | {"data/prices.txt": "1", "data/names.json": "[1]"})

    def run(self, *options, own=()):
        return self.project.run("run", self.runner, *options, "--", *self.parts["command"], *own)

    def selected_after(self, path, old, new):
        text = (self.project.root / path).read_text()
        assert old in text
        self.project.write({path: text.replace(old, new)})
        self.run("--confidence", "90%")
        self.project.write({path: text})
        return {name for name in BODIES if f"tests/{name}.test.js" in results(self.project)}


@pytest.mark.parametrize("runner, own", [("vitest", []), ("jest", ["--maxWorkers=2"])])
def test_an_edit_selects_the_tests_that_it_can_affect(project, runner, own):
    shop = Shop(project, runner)
    assert "Recorded what 5 tests execute" in shop.run(own=own).stderr
    assert project.git("status", "--porcelain") == ""
    # What a child process does is not seen, so its test is selected for any edit.
    assert shop.selected_after(shop.source, "price - 1", "price - 2") == {"discount", "child"}
    assert shop.selected_after(shop.source, "RATE = 2", "RATE = 3") == {"tax", "child"}
    assert shop.selected_after("data/prices.txt", "1", "2") == {"data", "child"}
    assert shop.selected_after("data/names.json", "1", "2") == {"data", "child"}
    assert shop.selected_after("src/seed.js", "'seed'", "'other'") == set(BODIES)


@pytest.mark.parametrize(
    "runner, own",
    [
        ("vitest", ["--coverage", "--coverage.reporter=json"]),
        ("jest", ["-i", "--coverage", "--coverageProvider=v8"]),
        ("jest", ["-i", "--coverage"]),
    ],
)
def test_the_users_own_coverage_stays_the_same(project, runner, own):
    shop = Shop(project, runner, ["tax", "discount"])
    report = project.root / "coverage/coverage-final.json"
    project.call(*shop.parts["command"], *own, env={"CI": "1"})
    plain = json.loads(report.read_text())
    report.unlink()
    assert "Recorded what 2 tests execute" in shop.run(own=own).stderr
    assert json.loads(report.read_text()) == plain and str(project.root / shop.source) in plain
    assert shop.selected_after(shop.source, "price - 1", "price - 2") == {"discount"}


COMPONENTS = {
    "vitest.config.mjs": """const transform = (code, id) => id.endsWith('.vue') ? code.replace(/<.*>/g, '') : undefined;
export default {plugins: [{name: 'components', transform}], test: {globalSetup: './start.js'}};""",
    "src/limits.js": "export const LIMIT = 1;\n",
    "src/Cart.vue": "<script>\nimport {LIMIT} from './limits.js';\nexport default () => LIMIT;\n</script>\n",
    "tests/data.test.js": "import Cart from '../src/Cart.vue';\ntest('works', () => { Cart(); });\n",
}


def test_a_constant_reaches_the_tests_of_a_component_that_uses_it(project):
    shop = Shop(project, "vitest", ["tax"])
    project.commit(COMPONENTS)
    shop.run()
    assert shop.selected_after("src/limits.js", "= 1", "= 2") == {"data"}


def test_a_process_that_the_global_set_up_starts_may_serve_any_test(project):
    shop = Shop(project, "vitest", ["tax", "discount"])
    project.commit({"start.js": "import {execSync} from 'child_process';\nexport default () => { execSync('true'); };"})
    assert "Recorded what 2 tests execute" in shop.run().stderr
    assert shop.selected_after(shop.source, "price - 1", "price - 2") == {"tax", "discount"}


def test_vitest_is_not_traced_if_its_files_share_their_modules(project):
    done = Shop(project, "vitest", ["tax"]).run(own=["--no-isolate"])
    assert "1 passed" in done.stdout and "Recorded what" not in done.stderr


SERVER = """require('http').createServer((request, response) => {
  const name = request.url.slice(1).split('?')[0] || 'index';
  response.setHeader('Content-Type', 'text/html');
  response.end(name === 'favicon.ico' ? '' : require(`./pages/${name}.js`));
}).listen(process.env.PORT, '127.0.0.1');"""
CONFIG = """const port = Number(process.env.PORT);
module.exports = {testDir: 'e2e', workers: 1, webServer: {command: 'node server.js', url: `http://127.0.0.1:${port}`},
  use: {baseURL: `http://127.0.0.1:${port}`, launchOptions: {executablePath: process.env.CHROMIUM}}};"""
SPEC = """const {{test, expect}} = require('@playwright/test');
test('works', async ({{page}}) => {{
  await page.goto('/');
  await page.click('{}');
  await expect(page.locator('p')).toBeVisible();
}});"""
HOME = """module.exports = `<a href="/cart?key=hunter2">Go</a>
<button onclick="history.pushState(0, '', '/help'); this.outerHTML = '<p>Help</p>'">Ask</button>`"""


def test_a_browser_test_depends_on_the_pages_that_it_clicks_its_way_to(project):
    project.env |= {"PORT": str(free_port()), "CHROMIUM": shutil.which("chromium")}
    pages = {f"pages/{name}.js": "module.exports = '<p>Text</p>'" for name in ("cart", "help")}
    specs = {"e2e/first.spec.js": SPEC.format("a"), "e2e/second.spec.js": SPEC.format("button")}
    app = {"playwright.config.js": CONFIG, "server.js": SERVER, "pages/index.js": HOME}
    set_up(project, SETTINGS | pages | specs | app)
    assert "Recorded what 2 tests" in project.run("run", "playwright", "--", "playwright", "test").stderr
    for page, spec in zip(pages, specs):
        project.write(pages | {page: "module.exports = '<p>Other</p>'"})
        project.run("run", "playwright", "--strategy", "changed", "--", "playwright", "test")
        assert list(results(project)) == [spec]
