"""From a changed file to its tests, in several languages and web frameworks."""

import pytest


def visit(url):
    return f"test('t', async ({{page}}) => {{ await page.goto({url}); }});"


NEXT = {
    "src/app/layout.tsx": "import './site.css'",
    "src/app/site.css": "",
    "src/app/page.tsx": "",
    "src/app/(shop)/items/layout.tsx": "",
    "src/app/(shop)/items/[id]/page.tsx": "import {\n  Price,\n} from '@/parts/Price'",
    "src/app/(shop)/items/new/page.tsx": "",
    "src/app/docs/[[...path]]/page.tsx": "",
    "src/pages/old/index.tsx": "",
    "src/parts/Price.tsx": "import styles from './Price.css'",
    "src/parts/Price.css": "",
    "e2e/pages/new.ts": "open() { return this.page.goto('/items/new'); }",
    "e2e/home.spec.ts": visit("'/'"),
    "e2e/item.spec.ts": visit("`${base}/items/${id}?tab=1`"),
    "e2e/new.spec.ts": "import {NewPage} from './pages/new'",
    "e2e/docs.spec.ts": visit("\n'http://localhost:3000/docs/a/b#top'"),
    "e2e/old.spec.ts": "cy.visit('old/')",
}
NUXT = {
    "pages/users.vue": "",
    "pages/users/[id].vue": "<template><lazy-user-card/></template>",
    "pages/index.vue": "",
    "layouts/default.vue": "",
    "components/user/Card.vue": "",
    "e2e/user.spec.ts": "cy.visit('/users/' + user.id)",
    "e2e/home.spec.ts": "cy.visit('/')",
}
SVELTE = {
    "src/routes/blog/[slug]/+page.svelte": "import Post from '$lib/Post.svelte'",
    "src/routes/blog/[slug]/+page.server.js": "",
    "src/routes/+page.svelte": "",
    "src/lib/Post.svelte": "",
    "e2e/post.spec.js": visit("'/blog/hello'"),
    "e2e/home.spec.js": visit("'/'"),
    "e2e/any.spec.js": visit("url"),
}
TABLE = {
    "smart-tests.toml": '[routes]\n"/cart/:id" = ["views/cart.erb"]',
    "views/cart.erb": "",
    "e2e/cart.spec.js": visit("'/cart/7'"),
    "e2e/home.spec.js": visit("'/'"),
}
CPP = {"lib/a.h": "", "lib/a.cc": '#include "a.h"', "lib/b.h": '#include "lib/a.h"'}
CPP |= {"b_test.cc": "#  include <lib/b.h>", "c_test.cc": "#include <vector>"}
GO = {
    "tax/rate.go": "",
    "cart/cart.go": 'import (\n\t"fmt"\n\tt "example.com/shop/tax" // rates\n)',
    "cart/cart_test.go": "",
}
GO |= {"mail/mail_test.go": 'import "testing"'}
JAVA = {
    "main/Tax.java": "",
    "main/TaxImpl.java": "",
    "main/Cart.java": "new Tax();",
    "CartTest.java": "new Cart();",
    "MailTest.java": "",
}
PYTHON = {"app/__init__.py": "", "app/db.py": "", "app/x.py": "", "db/conftest.py": "import app.db"}
PYTHON |= {"db/test_rows.py": "", "test_x.py": "from app import x", "test_y.py": ""}
SPELLINGS = {"money.ts": "", "lazy.ts": "", "index.js": "", "packages/ui/src/index.ts": "", "jest.config.js": ""}
SPELLINGS |= {"a.spec.ts": "import { fromCents } from './money'", "b.spec.ts": "load(() => import(\n'./lazy'))"}
SPELLINGS |= {"t/c.spec.ts": "require('..'); require('@acme/ui')"}
PYTHON_LISTS = {
    "shop/__init__.py": "",
    "shop/tax.py": "",
    "shop/json.py": "",
    "shop/kit.py": "",
    "test_d.py": "import json",
}
PYTHON_LISTS |= {
    "test_a.py": "from shop import (  # sorted\n  cart as c,\n  tax,\n)",
    "test_b.py": "\ufeffimport shop.json",
}
PYTHON_LISTS |= {"test_c.py": 'pytest_plugins = [\n  "shop.kit",\n]'}
URLS = {"app/[locale]/page.tsx": "", "app/[locale]/cart/page.tsx": "useSWR('/api/cart')", "app/api/cart/route.ts": ""}
URLS |= {"a.spec.ts": "await page1\n  .goto('/cart')", "b.spec.ts": "const URL = '/cart';\npage.goto(`${URL}?x=1`)"}
URLS |= {"c.spec.ts": visit("'/'")}
ALIASES = {
    "tsconfig.json": """\ufeff{"compilerOptions": {  // Saved by an editor on Windows.\r
        "baseUrl": "src", "paths": {"@money/*": ["lib/cash/*"], "$rates": ["tax/table.ts"],}, /* the end */ }}""",
    "src/lib/cash/format.ts": "",
    "src/tax/table.ts": "",
    "web/tsconfig.json": '{"compilerOptions": {"paths": {"@money/*": ["./coins/*"]}}}',
    "web/coins/round/index.ts": "",
    "a.spec.ts": "import '@money/format.js'",
    "b.spec.ts": "import '$rates'",
    "web/c.spec.ts": "import '@money/round'",
}
WORKSPACE = {
    "libs/one/package.json": '{"name": "tax", "main": "dist/main.js", "imports": {"#db": "./store/pg.js"}}',
    "libs/one/src/main.ts": "",
    "libs/one/store/pg.js": "",
    "libs/two/package.json": '{"name": "@shop/ui", "exports": {"./forms/*": {"import": "./parts/*.mjs"}}}',
    "libs/two/parts/field.mjs": "",
    "a.spec.js": "require('tax')",
    "b.spec.js": "import '@shop/ui/forms/field'",
    "libs/one/c.spec.js": "import '#db'",
}
SET_UP = {
    "one/vite.config.ts": "test: {\n  setupFiles: [\n    './boot',\n  ],\n  exclude: ['./other.ts'],\n}",
    "one/boot.ts": "import './mocks'",
    "one/mocks.ts": "",
    "one/other.ts": "",
    "one/a.spec.ts": "",
    "one/b.spec.ts": "import './other'",
    "two/package.json": '{"jest": {"globalSetup": "<rootDir>/start.js"}}',
    "two/start.js": "",
    "two/c.spec.js": "",
}
STORED = {
    "a.spec.js": "",
    "__snapshots__/a.spec.js.snap": "",
    "b.spec.ts": "",
    "b.spec.ts-snapshots/home-linux.png": "",
    "test_c.py": "open(ROOT / 'README.md')",
    "__snapshots__/test_c.ambr": "",
    "test_d.py": 'glob("docs/**/*.rst")',
    "README.md": "",
    "docs/api/cart.rst": "",
}


@pytest.mark.parametrize(
    "files, expected",
    [
        (
            NEXT,
            {
                "src/parts/Price.css": "item",
                "src/app/(shop)/items/new/page.tsx": "new",
                "src/app/(shop)/items/layout.tsx": "item new",
                "src/app/docs/[[...path]]/page.tsx": "docs",
                "src/pages/old/index.tsx": "old",
                "src/app/site.css": "docs home item new",
            },
        ),
        (NUXT, {"components/user/Card.vue": "user", "pages/users.vue": "user", "layouts/default.vue": "home user"}),
        (SVELTE, {"src/lib/Post.svelte": "any post", "src/routes/blog/[slug]/+page.server.js": "any post"}),
        (
            SPELLINGS,
            {
                "money.ts": "a",
                "lazy.ts": "b",
                "index.js": "c",
                "packages/ui/src/index.ts": "c",
                "jest.config.js": "a b c",
            },
        ),
        (PYTHON_LISTS, {"shop/tax.py": "test_a", "shop/json.py": "test_b", "shop/kit.py": "test_c"}),
        (URLS, {"app/api/cart/route.ts": "a b", "app/[locale]/page.tsx": "c"}),
        (ALIASES, {"src/lib/cash/format.ts": "a", "src/tax/table.ts": "b", "web/coins/round/index.ts": "c"}),
        (WORKSPACE, {"libs/one/src/main.ts": "a", "libs/two/parts/field.mjs": "b", "libs/one/store/pg.js": "c"}),
        (SET_UP, {"one/mocks.ts": "a b", "one/other.ts": "b", "two/start.js": "c"}),
        (
            STORED,
            {
                "__snapshots__/a.spec.js.snap": "a",
                "b.spec.ts-snapshots/home-linux.png": "b",
                "__snapshots__/test_c.ambr": "test_c",
                "README.md": "test_c",
                "docs/api/cart.rst": "test_d",
            },
        ),
        (TABLE, {"views/cart.erb": "cart"}),
        (CPP, {"lib/a.cc": "b_test"}),
        (GO, {"tax/rate.go": "cart_test"}),
        (JAVA, {"main/TaxImpl.java": "CartTest"}),
        (PYTHON, {"app/db.py": "test_rows", "app/__init__.py": "test_rows test_x"}),
    ],
)
def test_a_file_leads_to_its_tests_and_no_others(project, files, expected):
    project.commit(files)
    project.tests = [name for name in files if ".spec." in name or "test" in name.lower().replace("conftest", "")[-12:]]
    project.tests = [name for name in project.tests if not name.endswith(".toml") and "snapshots" not in name]
    session = project.start()
    for changed, tests in expected.items():
        subset = project.subset(session, "--diff-file", changed)
        assert " ".join(sorted(test.split("/")[-1].split(".")[0] for test in subset["tests"])) == tests, changed
        assert subset["basis"] == "goal" and subset["unmapped_files"] == []


def test_uncommitted_edits_and_deleted_files_count(project):
    project.tests = ["test_a.py", "test_b.py", "test_c.py"]
    project.commit({"a.py": "", "b.py": "", "test_a.py": "import a", "test_b.py": "import b", "test_c.py": ""})
    (project.root / "a.py").unlink()
    project.write({"b.py": "# edited"})
    subset = project.subset(project.start(), "--strategy", "changed", "--since", "HEAD")
    assert sorted(subset["tests"]) == ["test_a.py", "test_b.py"]


def test_only_files_that_may_affect_a_test_widen_the_selection(project):
    project.tests = ["test_a.py", "test_b.py"]
    project.commit({"a.py": "", "test_a.py": "import a", "test_b.py": ""})
    session = project.start()

    def selected(path):
        return sorted(project.subset(session, "--diff-file", "a.py", "--diff-file", path)["tests"])

    for path in ("docs/conf.py", "a/README.md", "LICENSE", ".prettierrc.json", "test_gone.py", "web/cart.test.ts"):
        assert selected(path) == ["test_a.py"], path
    for path in ("plugins/tax.py", "data/post.md", "app/docs/page.tsx", "testing.py", "tests/fixtures/README.md"):
        assert selected(path) == project.tests, path


def test_raising_the_projects_own_version_does_not_run_everything(project):
    project.tests = ["test_a.py", "test_b.py", "test_version.py"]
    settings = '[project]\nversion = "%s"\ndependencies = ["%s"]\n'
    project.commit(dict.fromkeys(project.tests, "") | {"pyproject.toml": settings % ("1.0", "tax")})
    project.git("checkout", "-b", "release")
    project.commit({"pyproject.toml": settings % ("1.1", "tax"), "test_a.py": "# edited"})
    session = project.start()
    assert sorted(project.subset(session, "--strategy", "changed")["tests"]) == ["test_a.py", "test_version.py"]
    assert project.subset(session, "--confidence", "90%")["basis"] == "untrained"
    for files in ({"pyproject.toml": settings % ("1.1", "tax>2")}, {"requirements/base.txt": "tax"}):
        project.git("reset", "--hard", "main")
        project.commit(files)
        for options in (("--strategy", "changed"), ("--confidence", "90%")):
            assert project.subset(project.start(), *options)["basis"] == "run-all-path"
