"""Each strategy through the command line and through HTTP, on one history."""

import json
import time

import pytest
from harness import Project, junit
from servers import Server
from triggering import names, trigger

TESTS = [f"tests/test_{name}.py" for name in "broken cart flaky fresh pay plain rare slow smoke sql total".split()]
BROKEN, CART, FLAKY, FRESH, PAY, PLAIN, RARE, SLOW, SMOKE, SQL, TOTAL = TESTS
SETTINGS = """
[tags]
critical = ["test_pay.py"]
slow = ["tests/test_slow.py", "test_pay.py"]
[paths]
"db/**" = ["tests/test_sql.py"]
"docs/" = []
"""


def days_ago(days):
    return dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(time.time()) - days * 86400} +0000")


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def shop(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    shop = Project(folder / "repo")
    shop.tests = TESTS
    shop.env |= days_ago(40)
    shop.init()
    database = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else folder / "db"
    shop.server = Server(shop, database)
    shop.env |= shop.server.env
    sources = {"shop/total.py": "", "shop/cart.py": "from shop import total", "smart-tests.toml": SETTINGS}
    imports = {CART: "import shop.cart", TOTAL: "from shop.total import *"}
    shop.commit(dict.fromkeys(TESTS, "") | sources | imports)
    shop.env |= days_ago(3)
    shop.commit({FRESH: "# edited"})
    shop.run("tag", "add", "smoke", SMOKE)
    for number in range(4):
        shop.commit()
        session = shop.start("--flavor", "browser=chromium")
        shop.record(session, TESTS, failed=[BROKEN, FLAKY] + [RARE] * (number == 0))
        if number == 0:  # A retried job is another build.
            session = shop.start("--flavor", "browser=chromium")
        shop.record(session, [FLAKY, RARE])
    shop.record(shop.start("--flavor", "browser=firefox"), TESTS, failed=[PLAIN])
    shop.commit({"shop/total.py": "# edited", "NOTES.md": ""})
    yield shop
    shop.server.stop()


def chosen(shop, *options, flavor="browser=chromium", **keywords):
    return shop.subset(shop.start("--flavor", flavor), *options, **keywords)


CASES = [
    ("changed", ["--diff-file", "shop/total.py"], {"diffFiles": ["shop/total.py"]}, [CART, TOTAL]),
    (
        "changed",
        ["--diff-file", "shop/cart.py", "--diff-file", PLAIN],
        {"diffFiles": f"shop/cart.py {PLAIN}"},
        [CART, PLAIN],
    ),
    ("changed", ["--diff-file", "db/new.sql"], {"diffFiles": ["db/new.sql"]}, [SQL]),
    ("flaky", [], {}, [FLAKY, RARE]),
    ("flaky", ["--min-flake-rate", "0.5"], {"minFlakeRate": 0.5}, [FLAKY]),
    ("recent", ["--within-days", "7"], {"withinDays": 7}, [FRESH]),
    ("tags", ["--tag", "smoke", "--tag", "@Slow"], {"tags": ["smoke", "slow"]}, [SLOW, SMOKE]),
    ("failed-last-run", [], {"browserProfile": "chromium"}, [BROKEN]),
    ("smoke", [], {}, [SMOKE]),
    ("high-priority", [], {}, []),
]


@pytest.mark.parametrize("strategy, options, parameters, expected", CASES)
def test_a_strategy_selects_its_match_and_the_critical_tests(shop, strategy, options, parameters, expected):
    expected = sorted([*expected, PAY])
    subset = chosen(shop, "--strategy", strategy, *options)
    assert (sorted(subset["tests"]), subset["basis"]) == (expected, "goal")
    run = trigger(shop.server, selectionStrategy=strategy, selectionParams=parameters)
    assert names(run) == expected and run["strategy"] == subset["strategy"].replace("last-run", "last-run (chromium)")
    assert (run["selectedCount"], run["skippedCount"]) == (len(expected), len(TESTS) - len(expected))
    assert run["selectedPercent"] == round(100 * len(expected) / len(TESTS), 1) and run["status"] == "queued"


def test_manual_selection_by_name_and_by_id(shop):
    assert sorted(chosen(shop, "--strategy", "manual", "--test", f"./{RARE}")["tests"]) == [PAY, RARE]
    (suite,) = shop.server.ok("GET", "/api/v1/suites")["data"]
    page = shop.server.ok("GET", f"/api/v1/cases?suiteId={suite['id']}&page=2&pageSize=6")
    assert [case["name"] for case in page["data"]] == TESTS[6:] and page["total"] == len(TESTS)
    ids = [page["data"][0]["id"]]
    assert names(trigger(shop.server, selectionStrategy="manual", selectionParams={"caseIds": ids})) == [PAY, RARE]
    assert names(trigger(shop.server, caseIds=ids)) == [PAY, RARE]
    assert names(trigger(shop.server, suiteIds=[suite["id"]])) == TESTS
    assert "'nope'" in trigger(shop.server, 422, caseIds=["nope"])["error"]


def test_the_change_comes_from_git_and_unmapped_files_are_named(shop):
    subset = chosen(shop, "--strategy", "changed")
    assert sorted(subset["tests"]) == [CART, PAY, TOTAL] and subset["unmapped_files"] == ["NOTES.md"]
    reasons = {test: entry["reason"] for test, entry in shop.ranking(subset).items()}
    assert reasons[CART] == "imports shop/total.py through shop/cart.py, and that changed"
    assert (reasons[PAY], reasons[SQL]) == ("tagged critical", "no strategy matches it")
    assert chosen(shop, "--diff-file", "poetry.lock")["basis"] == "run-all-path"


def test_a_file_that_nothing_accounts_for_selects_every_test(shop):
    subset = chosen(shop, "--diff-file", "shop/total.py", "--diff-file", "shop/rates.csv", "--allow-empty")
    assert sorted(subset["tests"]) == TESTS and subset["unmapped_files"] == ["shop/rates.csv"]
    assert "nothing shows which depend on shop/rates.csv" in subset["stderr"]
    assert shop.ranking(subset)[SQL]["reason"] == "shop/rates.csv changed, and nothing shows which tests depend on it"
    run = trigger(shop.server, selectionStrategy="changed", selectionParams={"diffFiles": ["shop/rates.csv"]})
    assert names(run) == TESTS and run["unmappedFiles"] == ["shop/rates.csv"]


def test_strategies_combine_with_each_other_with_goals_and_with_bins(shop):
    union = ("--strategy", "changed", "--strategy", "flaky")
    expected = [CART, FLAKY, PAY, RARE, TOTAL]
    assert sorted(chosen(shop, *union)["tests"]) == expected
    run = trigger(shop.server, selectionStrategy=["changed", "flaky"], selectionParams={"diffFiles": "shop/total.py"})
    assert names(run) == expected
    best = chosen(shop, *union, "--time", "3")["tests"]
    assert len(best) == 3 and PAY in best and set(best) < set(expected)
    assert sorted(chosen(shop, *union, "--confidence", "90%")["tests"]) == expected
    assert sorted(test for part in ("1/2", "2/2") for test in chosen(shop, *union, "--bin", part)["tests"]) == expected
    assert chosen(shop, "--strategy", "failed-last-run", flavor="browser=firefox")["tests"] == [PAY, PLAIN]


def test_an_excluded_tag_holds_in_a_fallback_but_not_against_critical(shop):
    subset = chosen(shop, "--exclude-tag", "slow")
    assert subset["basis"] == "untrained" and set(TESTS) - set(subset["tests"]) == {SLOW}


def test_a_wrong_trigger_is_refused(shop):
    for body, words in [
        ({"selectionStrategy": "chnaged"}, "'chnaged' is not one of"),
        ({"selectionStrategy": "tags"}, "at least one tag"),
        ({"selectionStrategy": "flaky", "selectionParams": {"minFlakeRate": 5}}, "from 0 to 1"),
        ({"commit": "--upload-pack=x"}, "hex digits"),
    ]:
        assert words in trigger(shop.server, 422, **body)["error"]
    assert "no agent is connected" in trigger(shop.server, 409, wait=True)["error"]


def test_an_empty_selection_never_looks_like_a_pass(suite, serve):
    subset = suite.subset(suite.start(), "--tag", "nothing")
    assert "0 tests selected" in subset["stderr"] and len(subset["tests"]) == 20 and subset["fallback"]
    subset = suite.subset(suite.start(), "--tag", "nothing", "--allow-empty", "--bin", "1/2")
    assert "0 tests selected" in subset["stderr"] and subset["tests"] == []
    stop = ("--session", suite.start(), "--tag", "nothing", "--fallback-mode", "stop")
    assert "0 tests selected" in suite.refusal("subset", "file", *stop, stdin="a.py")
    server = serve()
    suite.env |= server.env
    suite.record(suite.start(), suite.tests)
    for wait, code in ((False, 200), (True, 422)):
        run = trigger(server, code, selectionStrategy="flaky", wait=wait)
        assert (run["status"], run["exitCode"], run["isFinished"]) == ("empty", 1, True)
        assert run["message"] == run["error"] == "0 tests selected"


def test_tags_come_from_reports_and_the_critical_tag_is_a_setting(suite):
    first, mixed = suite.tests[:2]
    suite.commit({"smart-tests.toml": 'critical_tag = "p0"'})
    tagged = "<testcase file='{}' name='{}'><properties><property name='tags' value='{}'/></properties></testcase>"
    more = tagged.format(first, "a", "slow") + tagged.format(mixed, "b", "slow,P0")
    suite.record_report(
        suite.start(), suite.file(junit(suite.tests[1:]).replace("</testsuite>", more + "</testsuite>"))
    )
    suite.commit()
    assert suite.subset(suite.start(), "--time", "1")["tests"][0] == mixed
    assert sorted(suite.subset(suite.start(), "--tag", "slow")["tests"]) == [first, mixed]
    assert first not in suite.subset(suite.start(), "--exclude-tag", "slow")["tests"]
    listed = json.loads(suite.run("tag", "list", "--json").stdout)
    assert {"tag": "p0", "test": mixed, "suite": "unit", "from": "report"} in listed


def test_a_tag_counts_at_once_and_travels_with_an_export(suite):
    last = suite.subset(suite.start(), "--target", "100%")["tests"][-1]
    suite.run("tag", "add", "critical", last.removeprefix("tests/"), cwd="tests")
    assert suite.subset(suite.start(), "--time", "1")["tests"] == [last]
    copy, old = {"SMART_TESTS_HOME": str(suite.scratch / "copy")}, suite.run("export").stdout
    suite.run("import", "-", stdin=old, env=copy)
    assert last in suite.run("tag", "list", env=copy).stdout
    suite.run("tag", "remove", "critical", last)
    suite.run("import", "-", stdin=old)
    assert last not in suite.run("tag", "list").stdout
    assert "no command" in suite.refusal("tag", "remove", "critical", last)


def test_a_later_stage_runs_just_the_remainder(suite):
    session = suite.start()
    ran = suite.subset(session, "--target", "25%")["tests"]
    suite.record(session, ran)
    for part in ("1/2", "2/2"):
        tests = suite.subset(session, "--skip-already-run", "--bin", part)["tests"]
        suite.record(session, tests)
        ran += tests
    assert sorted(ran) == suite.tests
    subset = suite.subset(session, "--skip-already-run")
    assert subset["tests"] == [] and "0 tests selected" in subset["stderr"]


def test_what_git_cannot_tell_falls_back(suite):
    shallow = suite.clone("--depth=1")
    for strategy, words in (("changed", "needs the change"), ("recent", "fetch the whole Git history")):
        subset = shallow.subset(shallow.start(), "--strategy", strategy, "--allow-empty")
        assert len(subset["tests"]) == 20 and words in subset["fallback"]["reason"]


def test_repeat_runs_the_selection_again_and_fails_if_any_run_does(project):
    once = (
        "import os\ndef test_it():\n    first = not os.path.exists('ran')\n    open('ran', 'w')\n    assert not first"
    )
    project.commit({"test_once.py": once, "test_other.py": "def test_it(): assert False"})
    done = project.run("run", "pytest", "--test", "test_once.py", "--repeat", "3", "--", "pytest", code=1)
    assert "test_once.py::test_it failed in 1 of 3 runs" in done.stderr and "test_other" not in done.stdout
    assert "flaky (5% or more)" in project.run("run", "pytest", "--strategy", "flaky", "--", "pytest").stderr


@pytest.mark.parametrize(
    "settings, words",
    [('\n[routes]\ncart = ["a"]', ":3: cart must be the path"), ('[paths]\n"a" = "b"', ":2: a must be a list")],
)
def test_a_bad_setting_is_refused_with_its_line(project, settings, words):
    project.write({"smart-tests.toml": settings})
    assert words in project.refusal("tag", "list")


def test_frozen_bins_take_in_what_has_come_to_match(suite):
    first, second, third = suite.tests[:3]

    def bins():
        session, options = suite.start(), ("--strategy", "failed-last-run", "--bin", "1/1")
        return sorted(suite.subset(session, *options)["tests"])

    suite.record(suite.start(), suite.tests, failed=[first])
    assert bins() == [first]
    suite.record(suite.start(), suite.tests, failed=[second])
    suite.run("tag", "add", "critical", third)
    assert bins() == [first, second, third]


def test_a_failure_that_was_not_run_again_still_counts(suite):
    suite.record(suite.start(), suite.tests, failed=suite.tests[:2])
    suite.commit()
    suite.record(suite.start(), suite.tests[1:3])
    assert suite.subset(suite.start(), "--strategy", "failed-last-run")["tests"] == suite.tests[:1]


def test_run_goes_by_the_markers_of_today(project):
    marked = "import pytest\n@pytest.mark.{}\ndef test_it(): assert {}"
    project.commit({"test_a.py": marked.format("slow", True), "test_b.py": marked.format("smoke", True)})
    project.run("run", "pytest", "--", "pytest")
    assert "1 of 2 tests" in project.run("run", "pytest", "--exclude-tag", "slow", "--", "pytest").stderr
    project.commit({"test_a.py": marked.format("critical", False)})
    for options in (("--exclude-tag", "slow"), ("--tag", "smoke")):
        project.run("run", "pytest", *options, "--", "pytest", code=1)


def test_gits_quoted_names_and_a_rule_that_leads_nowhere(project):
    project.tests = ["test_a.py", "test_b.py"]
    project.commit({"test_a.py": "import größe", "test_b.py": "", "smart-tests.toml": '[paths]\n"db/" = ["typo.py"]'})
    project.commit({"größe.py": "", "db/a.sql": ""})
    subset = project.subset(
        project.start(), "--diff-file", f"@{project.file(project.git('diff', '--name-only', '@~'))}"
    )
    assert (sorted(subset["tests"]), subset["unmapped_files"]) == (project.tests, ["db/a.sql"])
    assert project.ranking(subset)["test_a.py"]["reason"] == "imports größe.py, which changed"
