import json

import pytest

# A source file, its text with a place for the edit, a test that uses it, and that test's text.
LANGUAGES = {
    "python": ("shop/cart.py", "def total():\n    return %s\n", "tests/test_buy.py", "from shop.cart import total\n"),
    "typescript": ("src/cart.ts", "export const n = %s\n", "test/buy.test.ts", "import {n} from '../src/cart.js'\n"),
    "c++": ("src/shop/cart.h", "int n = %s;\n", "tests/buy_test.cc", '#include "shop/cart.h"\n'),
    "java": (
        "src/main/java/shop/Cart.java",
        "class Cart {\n  int n = %s;\n}\n",
        "src/test/java/shop/BuyTest.java",
        "class BuyTest {\n  Object it = new Cart();\n}\n",
    ),
    "go": ("shop/a.go", "func GrandTotal() int {\n\treturn %s\n}\n", "shop/buy_test.go", "var n = GrandTotal()\n"),
    "ruby": ("lib/shop/cart.rb", "N = %s\n", "spec/buy_spec.rb", "require 'shop/cart'\n"),
    "rust": ("src/shop/cart.rs", "const N: i32 = %s;\n", "tests/buy.rs", "use crate::shop::cart::N;\n"),
}


@pytest.fixture
def shop(suite):
    """On a branch. One of twenty tests reaches the file `tax`, through another file."""
    files = {"shop/tax.py": "def rate():\n    return 1\n", "shop/bill.py": "from .tax import rate\n"}
    suite.commit(files | {suite.tests[7]: "import shop.bill\n"})
    suite.git("checkout", "--quiet", "-b", "topic")
    return suite


def edit_tax(shop):
    shop.commit({"shop/tax.py": "def rate():\n    return secret_formula\n"})


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_user_of_a_changed_file_comes_first_with_no_history(project, language):
    source, text, user, use = LANGUAGES[language]
    others = [user.replace("uy", word) for word in ("ake", "ike", "oat", "ank")]
    project.tests = [user, *others]
    project.commit({user: use} | dict.fromkeys(others, "other = 1\n"))
    project.commit({source: text % 1})
    project.git("checkout", "--quiet", "-b", "topic")
    project.commit({source: text % 2})
    subset = project.subset(project.start(), "--similarity", "0.1")
    assert (subset["tests"], subset["fallback"]) == ([user], None)
    assert project.ranking(subset)[user]["rank"] == 1 and source in project.ranking(subset)[user]["reason"]


def test_imports_are_followed_through_other_files(shop):
    edit_tax(shop)
    subset = shop.subset(shop.start(), "--target", "5%")
    assert subset["tests"] == [shop.tests[7]]
    assert "is 2 steps from shop/tax.py, which changed" in shop.ranking(subset)[shop.tests[7]]["reason"]


def test_uncommitted_edits_and_deletions_count(shop):
    (shop.root / "shop/tax.py").unlink()
    assert shop.subset(shop.start(), "--target", "5%")["tests"] == [shop.tests[7]]


def test_files_that_changed_together_are_related(suite):
    for version in range(4):
        suite.commit({"schema.sql": str(version), suite.tests[3]: f"# {version}"})
    suite.git("checkout", "--quiet", "-b", "topic")
    suite.commit({"schema.sql": "next"})
    subset = suite.subset(suite.start(), "--target", "5%")
    assert "edited together with schema.sql" in suite.ranking(subset)[suite.tests[3]]["reason"]
    assert subset["tests"] == [suite.tests[3]]


def test_binary_and_huge_files_relate_nothing_and_generated_ones_only_by_imports(shop):
    use = "from shop.tax import rate\n"
    shop.git("checkout", "--quiet", "main")
    shop.commit({shop.tests[0]: "# @generated\n" + use, shop.tests[1]: use + "\0", shop.tests[2]: use * 50_000})
    shop.commit({shop.tests[3]: "# @generated\nassert rate() == secret_formula"})
    shop.git("checkout", "--quiet", "-B", "topic")
    edit_tax(shop)
    assert shop.subset(shop.start(), "--similarity", "0")["tests"] == [shop.tests[7], shop.tests[0]]


def test_a_session_that_only_records_has_scores_and_no_source(shop):
    edit_tax(shop)
    shop.record(shop.start(), shop.tests)
    line = shop.exported()[-1]
    assert [each["file"] for each in line["smart_tests"]["session"]["change"]["relevance"]] == [shop.tests[7]]
    kept = b"".join(path.read_bytes() for path in (shop.root / ".git/smart-tests").rglob("*") if path.is_file())
    assert "secret_formula" not in json.dumps(line) and b"secret_formula" not in kept


def test_a_damaged_cache_changes_nothing(shop):
    edit_tax(shop)
    shop.start()
    shards = list((shop.root / ".git/smart-tests/source-cache").iterdir())
    for shard in shards:
        shard.write_bytes(shard.read_bytes()[:-3])
    assert shards and shop.subset(shop.start(), "--similarity", "0")["tests"] == [shop.tests[7]]


def test_a_blobless_clone_is_enough(shop):
    edit_tax(shop)
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone("--filter=blob:none")
    clone.write({"smart-tests.toml": 'default_branch = "main"'})
    subset = clone.subset(clone.start(), "--similarity", "0.05")
    assert subset["tests"] == [shop.tests[7]] and "warning" not in subset["stderr"]


def test_similarity_falls_back_when_it_has_nothing_to_go_by(shop):
    shop.commit({"logo.png": "1"})
    unrelated = shop.subset(shop.start(), "--similarity", "0.1")
    shallow = shop.clone("--depth=1")
    unknown = shallow.subset(shallow.start(), "--similarity", "0.1")
    for subset, words in ((unrelated, "nothing in the source links"), (unknown, "the change, which is unknown")):
        assert sorted(subset["tests"]) == shop.tests and words in subset["fallback"]["reason"]


def test_evaluate_reads_the_source_at_each_commit(shop):
    def line(commit, changed):
        tests = [[test, 1, "P"] for test in shop.tests]
        return json.dumps({"build": commit, "commits": [commit], "changed": changed, "tests": tests}) + "\n"

    history = line(shop.git("rev-parse", "HEAD"), [])
    edit_tax(shop)
    history += line(shop.git("rev-parse", "HEAD"), ["shop/tax.py"])
    shop.commit({shop.tests[7]: "", shop.tests[8]: "import shop.tax\n"})
    shop.run("evaluate", shop.file(history), "--source", ".", "--plans", "plans.jsonl")
    assert json.loads((shop.root / "plans.jsonl").read_text().splitlines()[1])["order"][0] == shop.tests[7]
    assert "not a Git repository" in shop.refusal("evaluate", shop.file(history), "--source", shop.scratch)
