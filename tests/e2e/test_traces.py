"""Traces with real pytest: what a full run records, and which tests an edit then selects."""

import re

import pytest
from harness import ROOT

NEW_PYTHON = ROOT / "build/runners/python/bin"
SHOP = (
    """
import functools
from pathlib import Path

RATES = {
    "book": 7,
    "toy": 19,
}


def total(prices):
    """
    + '"""Adds them up."""'
    + """
    return sum(prices)


def tax(kind):
    return RATES[kind]


def greeting():
    return (Path(__file__).parent / "greeting.txt").read_text()


def slow_list():
    return [1, 2]


@functools.cache
def catalog():
    return slow_list()


def never_called():
    return 0


class Base:
    limit = 3

    def name(self):
        return "base"


class Cart(Base):
    pass
"""
)
TESTS = """
import pytest, shop

@pytest.fixture(scope="module")
def price():
    return shop.total([5])

def test_total(): assert shop.total([1, 2]) == 3
def test_tax(): assert shop.tax("book") == 7
def test_greeting(): assert shop.greeting()
def test_catalog(): assert shop.catalog()
def test_catalog_again(): assert shop.catalog()
def test_cart_name(): assert shop.Cart().name()
def test_cart_limit(): assert shop.Cart.limit
def test_price(price): assert price
def test_price_again(price): assert price
def test_nothing(): pass
"""
ALL = set(re.findall(r"def test_(\w+)", TESTS))
TOTAL = {"total", "price", "price_again"}


class Shop:
    def __init__(self, project):
        self.project = project
        files = {"shop.py": SHOP, "test_shop.py": TESTS, "greeting.txt": "hello", ".gitignore": ".pytest_cache\n"}
        project.commit(files | {"smart-tests.toml": 'learning_runs = "0%"\n'})

    def run(self, *options, **keywords):
        self.last = self.project.run("run", "pytest", *options, "--", "pytest", "-v", **keywords)
        return set(re.findall(r"::test_(\w+) (?:PASSED|FAILED)", self.last.stdout))

    def trace(self):
        self.run()
        assert re.search(r"Recorded what \d+ tests? execute", self.last.stderr)
        self.project.git("checkout", "--quiet", "-b", "change")

    def edit(self, old, new, file="shop.py"):
        text = (self.project.root / file).read_text()
        assert old in text
        self.project.commit({file: text.replace(old, new, 1)})

    def selected(self, goal=("--confidence", "90%"), **keywords):
        return self.run(*goal, **keywords)


@pytest.fixture
def shop(project):
    return Shop(project)


@pytest.mark.parametrize(
    "old, new, file, expected",
    [
        ("sum(prices)", "sum(prices) + 0", "shop.py", TOTAL),
        ('"toy": 19', '"toy": 20', "shop.py", {"tax"}),
        ("hello", "good day", "greeting.txt", {"greeting"}),
        ("limit = 3", "limit = 4", "shop.py", {"cart_name", "cart_limit"}),
        ("    pass", "    def name(self):\n        return 'cart'", "shop.py", {"cart_name", "cart_limit"}),
        ("[1, 2]", "[1, 2, 3]", "shop.py", {"catalog", "catalog_again"}),
        ("def test_tax(): assert", "def test_tax(): assert 1 and", "test_shop.py", {"tax"}),
        ("shop.total([5])", "shop.total([6])", "test_shop.py", ALL),
        ("import functools", "import functools\nprint('loading')", "shop.py", ALL),
    ],
    ids=["function", "table", "data", "base class", "override", "cached", "case", "shared by cases", "statement"],
)
def test_an_edit_selects_the_tests_that_it_can_affect(shop, old, new, file, expected):
    shop.trace()
    shop.edit(old, new, file)
    assert shop.selected() == expected
    assert "every test runs that the change can affect, by the traces of build" in shop.last.stderr


def test_comments_layout_and_unused_code_select_no_more_than_the_one_test_that_always_runs(shop):
    shop.trace()
    shop.edit("    return sum(prices)", "    # No tax yet.\n    return sum(\n        prices,\n    )")
    shop.edit("Adds them up.", "Gives their sum.")
    shop.edit("return 0", "return 1")
    shop.project.commit({"README.md": "A shop", ".github/workflows/release.yml": "on: push"})
    assert len(shop.selected()) == 1


def test_a_file_that_no_longer_loads_fails_the_run(shop):
    shop.trace()
    shop.edit("import functools", "import functools, no_such_module")
    shop.selected(code=2)
    assert "no_such_module" in shop.last.stdout


def test_a_file_that_nothing_accounts_for_selects_everything_unless_a_rule_names_its_tests(shop):
    shop.project.commit({"smart-tests.toml": 'learning_runs = "0%"\n[paths]\n"*.sql" = ["test_shop.py::test_tax"]\n'})
    shop.trace()
    shop.project.commit({"schema.sql": "create table"})
    assert shop.selected() == {"tax"}
    shop.project.commit({"native.c": "int x;"})
    assert shop.selected() == ALL
    assert "native.c changed, and no trace shows which tests depend on it" in shop.last.stderr


def test_traces_that_are_many_commits_old_still_place_an_edit_and_know_of_new_calls(shop):
    shop.run()
    shop.edit("def total", "def added(): pass\n\n\ndef rounded(x):\n    return never_called() + x\n\n\ndef total")
    shop.edit("return RATES[kind]", "return rounded(RATES[kind])")
    clone = shop.project.clone("--depth=1")
    clone.env["SMART_TESTS_HOME"] = str(shop.project.root / ".git/smart-tests")
    shop.project = clone
    clone.git("checkout", "--quiet", "-b", "change")
    shop.edit("return 0", "return 1")
    assert shop.selected(code=1) == {"tax"}


def test_the_strategy_changed_uses_them_and_a_higher_confidence_does_not(shop):
    shop.trace()
    shop.edit("sum(prices)", "sum(prices) + 0")
    assert shop.selected(("--strategy", "changed")) == TOTAL
    subset = {"subset_id": re.search(r"--subset-id (\d+)", shop.last.stderr)[1]}
    reasons = {path.rpartition("=")[2]: test["reason"] for path, test in shop.project.ranking(subset).items()}
    assert reasons["test_total"].startswith("executes the function at shop.py:11, which changed")
    assert shop.selected(("--confidence", "99%")) == ALL


def test_a_test_that_failed_has_no_trace_and_so_may_be_affected(shop):
    shop.edit(
        "def test_nothing(): pass", "def test_nothing(): assert not __import__('os').getenv('BREAK')", "test_shop.py"
    )
    shop.run(env={"BREAK": "1"}, code=1)
    shop.run("--strategy", "manual", "--test", "test_shop.py::test_nothing")
    shop.project.git("checkout", "--quiet", "-b", "change")
    shop.edit('"toy": 19', '"toy": 20')
    assert shop.selected() == {"tax", "nothing"}


def test_a_test_whose_child_process_is_not_followed_is_selected_for_any_edit(shop):
    child = "import subprocess\ndef test_child(): subprocess.run(['sh', '-c', 'true; true'], check=True)\n"
    shop.project.commit({"test_child.py": child})
    shop.trace()
    shop.edit('"toy": 19', '"toy": 20')
    assert shop.selected() == {"tax", "child"}


@pytest.mark.skipif(not NEW_PYTHON.is_dir(), reason="needs ./dev test --runners, and micromamba")
def test_from_python_3_12_on_a_child_process_is_followed(shop):
    shop.project.env["PATH"] = f"{NEW_PYTHON}:{shop.project.env['PATH']}"
    child = "import subprocess, sys\ndef test_child(): subprocess.run([sys.executable, 'cli.py'], check=True)\n"
    shop.project.commit({"test_child.py": child, "cli.py": "import shop\nshop.total([1])\n"})
    shop.trace()
    assert "Python 3.12" in shop.last.stdout
    shop.edit('"toy": 19', '"toy": 20')
    assert shop.selected() == {"tax"}
    shop.edit("sum(prices)", "sum(prices) + 0")
    assert shop.selected() == TOTAL | {"tax", "child"}


@pytest.mark.parametrize("mode", ["postgresql"])
def test_workers_share_their_traces_through_a_server(shop):
    for number in (1, 2):
        shop.run("--bin", f"{number}/2", "--build", "nightly")
    shop.project.git("checkout", "--quiet", "-b", "change")
    shop.edit("sum(prices)", "sum(prices) + 0")
    assert shop.selected() == TOTAL
    shop.edit("sum(prices) + 0", "sum(prices) + 0 + 0")
    assert shop.selected() == TOTAL


def test_traces_are_exported_without_source_and_pruned(shop):
    shop.trace()
    export = shop.project.run("export").stdout
    assert "slow_list" not in export
    shop.project.env["SMART_TESTS_HOME"] = str(shop.project.scratch / "another store")
    shop.project.run("import", "-", stdin=export)
    shop.edit("sum(prices)", "sum(prices) + 0")
    assert shop.selected() == TOTAL
    shop.project.env["SMART_TESTS_HOME"] = str(shop.project.scratch / "old store")
    shop.project.run("import", "-", stdin=re.sub(r'("(time|position|started_at)":)\d+', r"\g<1>1000", export))
    assert '"traces":[' in shop.project.run("export").stdout
    shop.project.run("prune", "--older-than", "1d")
    assert shop.selected() == ALL


def test_a_setting_turns_them_off(shop):
    shop.project.commit({"smart-tests.toml": "traces = false\n"})
    shop.run()
    assert "Recorded what" not in shop.last.stderr and '"traces":[' not in shop.project.run("export").stdout


def test_without_traces_the_text_of_a_case_ranks_it_and_only_an_edited_case_is_urgent(shop):
    shop.project.commit({"smart-tests.toml": "traces = false\n"})
    shop.run()
    shop.project.git("checkout", "--quiet", "-b", "change")
    shop.edit("return RATES[kind]", "return +RATES[kind]")
    shop.edit("def test_nothing(): pass", "def test_nothing(): assert True", "test_shop.py")
    shop.selected(("--target", "50%"))
    ranking = shop.project.ranking({"subset_id": re.search(r"--subset-id (\d+)", shop.last.stderr)[1]})
    reasons = {path.rpartition("=")[2]: test["reason"] for path, test in ranking.items()}
    assert [name for name, reason in reasons.items() if "its own file changed" in reason] == ["test_nothing"]
    assert "its own text is like the diff" in reasons["test_tax"]
    tests = [
        test for test in shop.project.exported()[-1]["smart_tests"]["plans"][0]["tests"] if test["priority"] == "normal"
    ]
    assert max(tests, key=lambda test: test["probability"])["path"].endswith("test_tax")


def test_the_users_coverage_is_the_same_with_and_without_the_tracer(shop):
    command = ("pytest", "-p", "pytest_cov.plugin", "--cov=shop", "--cov-report=term-missing")
    plain = shop.project.call(*command).stdout
    traced = shop.project.run("run", "pytest", "--", *command)
    assert "Recorded what 10 tests execute" in traced.stderr
    assert re.search(r"shop.py .*", traced.stdout)[0] == re.search(r"shop.py .*", plain)[0]


def test_a_test_may_use_a_profiler_of_its_own_and_put_ours_back(project):
    own = "old = sys.getprofile(); profile = cProfile.Profile(); profile.runcall(price.rate); sys.setprofile(old)"
    project.commit(
        {
            "price.py": "def rate():\n    return 2\n\n\ndef fee():\n    return 1\n",
            "test_a.py": f"import cProfile, sys, price\ndef test_profiles(): {own}; assert price.fee()",
            "test_b.py": "import price\ndef test_fee(): assert price.fee()\ndef test_rate(): assert price.rate() == 2",
            "smart-tests.toml": 'learning_runs = "0%"',
        }
    )
    assert "3 passed" in project.run("run", "pytest", "--", "pytest").stdout
    project.commit({"price.py": "def rate():\n    return 3\n\n\ndef fee():\n    return 1\n"})
    done = project.run("run", "pytest", "--confidence", "90%", "--", "pytest", "-v", code=1)
    assert "test_profiles PASSED" in done.stdout and "test_fee" not in done.stdout
