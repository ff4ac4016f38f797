#include <gtest/gtest.h>

#include "base/text.h"
#include "evidence/affected_files.h"
#include "evidence/browser_tests.h"
#include "evidence/imports.h"
#include "evidence/reach.h"
#include "evidence/relevance.h"
#include "evidence/source_lines.h"
#include "evidence/source_map_export.h"
#include "source_fixture.h"
#include "support.h"

namespace smart_tests {
namespace {

SourceMap map_of(const SourceFixture& source, MapScope scope = MapScope::with_change) {
  return {.files = mapped_files_of(source.graph(), scope, std::vector<Instant>(source.graph().files().size()))};
}

// The tests that the strategies select for a change to one file.
Names affected_tests(const SourceMap& map, const std::string& changed) {
  const auto chains = chains_to(map, {&changed, 1});
  Names tests;
  for (std::size_t n = 0; n < chains.size(); ++n) {
    if (chains[n] && is_test_by_name(map.files[n].path)) tests.push_back(map.files[n].path);
  }
  return tests;
}

// The tests that the ranking finds near a changed file in the dependency graph.
Names reached_tests(const SourceFixture& source, const std::string& changed) {
  const FileDiff diff{.file = source.id(changed)};
  Names tests;
  for (const auto& test : relevance_of(source.graph(), {&diff, 1}, {})) {
    if (test.reach > 0) tests.push_back(test.file);
  }
  return tests;
}

TEST(SourceLines, DefinitionsAreToldFromCallsAndDeclarations) {
  const FileTexts names{{"def total(items):", "total"},
                        {"  def self.total", "total"},
                        {"func (c *Cart) Total() int {", "Total"},
                        {"export default class Cart {", "Cart"},
                        {"int total(int a) {", "total"},
                        {"  total(items) {", "total"},
                        {"LIMIT = 3", "LIMIT"},
                        {"  limit = 3", ""},
                        {"int total(int a);", ""},
                        {"  total(items)", ""},
                        {"  return new Cart(1)", ""},
                        {"  if (empty) {", ""}};
  for (const auto& [line, name] : names) EXPECT_EQ(defined_name(line), name) << line;
}

TEST(SourceLines, CommentsAndDocstringsAreNotCode) {
  const auto lines = code_lines("# note\n# include <a>\n\"\"\"Doc\nmore\n\"\"\"\nx = \"\"\"\ndata\n\"\"\"\n// end");
  EXPECT_EQ(Names(lines.begin(), lines.end()),
            (Names{"", "# include <a>", "", "", "", "x = \"\"\"", "data", "\"\"\"", ""}));
}

TEST(Imports, EachLanguageGivesPaths) {
  const std::map<std::string, Names> imports{
      {"from ..shop import (  # sorted\n  cart as c,\n  tax\n)", {"./../shop", "./../shop/cart", "./../shop/tax"}},
      {"import a.b, c", {"a/b", "c"}},
      {"import static org.shop.Cart.total;", {"org/shop/Cart/total"}},
      {"pub use crate::shop::{Cart, Tax};", {"crate/shop"}},
      {"import (\n\t\"fmt\"\n\tt \"example.com/tax\"\n)", {"example.com/tax", "fmt"}},
      {"const a = await import(\n  './lazy')", {"./lazy"}},
      {"#include <shop/cart.h>", {"shop/cart.h"}},
      {"<script src=\"/main.js\">", {"/main.js"}},
      {"important = 'no import'", {}}};
  for (const auto& [text, paths] : imports) EXPECT_EQ(imports_of(code_lines(text)), paths) << text;
}

TEST(BrowserTests, UrlsKeepOnlyWhatIsKnownOfTheirPath) {
  const std::map<std::string, Names> urls{{"page.goto('https://example.com/cart/?a=1')", {"/cart"}},
                                          {"cy.visit('/users/' + user.id)", {"/users/*"}},
                                          {"const HOME = '/home';\npage.goto(`${HOME}/new`)", {"/home/new"}},
                                          {"page.goto(url)", {"**"}},
                                          {"request.get('/stock')", {"/stock"}},
                                          {"cartPage.goto()", {}},
                                          {"fetch(url)", {}}};
  for (const auto& [text, paths] : urls) EXPECT_EQ(visited_urls_of(code_lines(text)), paths) << text;
}

TEST(BrowserTests, AnAnnotationIsATagOnlyInGherkin) {
  EXPECT_EQ(declared_tags_of(code_lines("@Smoke @slow\nFeature: Cart")), (Names{"slow", "smoke"}));
  EXPECT_EQ(declared_tags_of(code_lines("@Test\ntest('pays @fast', () => {})")), Names{"fast"});
}

TEST(FileSummary, ATestCountsItsTermsAndAGeneratedFileKeepsOnlyImports) {
  const std::string bytes = summarise_file("import shop\ndef check():\n  shop.pay(shop)\n", true);
  const FileSummary test(bytes);
  const auto shop = std::ranges::find(test.terms(), name_term("shop")) - test.terms().begin();
  ASSERT_LT(shop, std::ssize(test.counts()));
  EXPECT_EQ(test.counts()[shop], 3);
  EXPECT_TRUE(std::ranges::is_sorted(test.terms()));
  EXPECT_TRUE(std::ranges::equal(test.definitions(), std::array{name_term("check")}));

  const std::string generated = summarise_file("# @generated\nimport shop\ndef check(): pass\n", false);
  EXPECT_EQ(FileSummary(generated).imports(), std::vector<std::string_view>{"shop"});
  EXPECT_TRUE(FileSummary(generated).terms().empty());
  EXPECT_TRUE(FileSummary().imports().empty());
}

TEST(FileDiff, AnEditSpreadsToTheDefinitionsThatUseIt) {
  const auto text = [](int rate) {
    return fmt::format("def rate():\n  return {}\ndef total():\n  return rate()\ndef other():\n  pass\n", rate);
  };
  const FileDiff diff = diff_of(0, "tax.py", text(1), text(2));
  EXPECT_EQ(diff.edited_names, (std::map<Term, float>{{name_term("rate"), 1.0F}, {name_term("total"), 0.7F}}));
}

TEST(DependencyGraph, AnImportMeansTheNearestFileOfThatName) {
  const SourceFixture source({{"a/util.js", ""},
                              {"b/util.js", ""},
                              {"b/main.js", "require('util')"},
                              {"shop/__init__.py", ""},
                              {"shop/json.py", ""},
                              {"main.py", "import json"}});
  EXPECT_EQ(source.dependencies("b/main.js", EdgeKind::explicit_import), Names{"b/util.js"});
  EXPECT_EQ(source.dependencies("main.py", EdgeKind::explicit_import), Names{});
}

TEST(DependencyGraph, ARelativeImportMayBeSpelledInManyWays) {
  for (const char* path : {"../../src/cart", "../..//src/cart", "./../../src//cart/", "../x/../../src/cart/index.js"}) {
    const SourceFixture source(FileTexts{{"src/cart/index.ts", ""}, {"a/b/main.ts", fmt::format("import '{}'", path)}});
    EXPECT_EQ(source.dependencies("a/b/main.ts", EdgeKind::explicit_import), Names{"src/cart/index.ts"}) << path;
  }
}

TEST(DependencyGraph, ACommonNameIsResolvedByItsFolderOrNotAtAll) {
  FileTexts texts{{"main.py", "import utils"}, {"job.py", "import part7.utils"}, {"part9/a.py", "import utils"}};
  for (int n = 0; n < 40; ++n) texts[fmt::format("part{}/utils.py", n)] = "";
  texts["counterpart7/utils.py"] = "";
  const SourceFixture source(texts);
  EXPECT_EQ(source.dependencies("main.py", EdgeKind::explicit_import), Names{});
  EXPECT_EQ(source.dependencies("job.py", EdgeKind::explicit_import), Names{"part7/utils.py"});
  EXPECT_EQ(source.dependencies("part9/a.py", EdgeKind::explicit_import), Names{"part9/utils.py"});
}

TEST(DependencyGraph, TheRankingAndTheStrategiesFollowTheSameConventions) {
  const SourceFixture source({{"db/conftest.py", "import app.db"},
                              {"db/test_rows.py", ""},
                              {"app/db.py", ""},
                              {"kit/__init__.py", ""},
                              {"kit/tool.py", ""},
                              {"test_kit.py", "import kit.tool"},
                              {"lib/a.h", ""},
                              {"lib/a.cc", ""},
                              {"b_test.cc", "#include \"lib/a.h\""},
                              {"tax/rate.go", ""},
                              {"cart/cart_test.go", "import \"example.com/shop/tax\""},
                              {"Fee.java", ""},
                              {"FeeImpl.java", ""},
                              {"PayTest.java", "Fee fee;"},
                              {"app/cart/page.tsx", "import './cart.css'"},
                              {"app/cart/cart.css", ""},
                              {"e2e/buy.spec.ts", "page.goto('/cart')"}});
  const FileTexts tests{{"app/db.py", "db/test_rows.py"}, {"kit/__init__.py", "test_kit.py"},
                        {"lib/a.cc", "b_test.cc"},        {"tax/rate.go", "cart/cart_test.go"},
                        {"FeeImpl.java", "PayTest.java"}, {"app/cart/cart.css", "e2e/buy.spec.ts"}};
  for (const auto& [changed, test] : tests) {
    EXPECT_EQ(affected_tests(map_of(source), changed), Names{test}) << changed;
    EXPECT_EQ(reached_tests(source, changed), Names{test}) << changed;
  }
}

TEST(DependencyGraph, OnlyTheRankingFollowsAMention) {
  const SourceFixture source(FileTexts{{"paths.py", "def shortest_path(): pass"}, {"test_a.py", "nx.shortest_path()"}});
  EXPECT_EQ(reached_tests(source, "paths.py"), Names{"test_a.py"});
  EXPECT_EQ(affected_tests(map_of(source), "paths.py"), Names{});
}

TEST(DependencyGraph, ADeletedFileLeadsToItsUsersAndHidesNoOtherFile) {
  const SourceFixture source({{"lib/tax.py", ""},
                              {"test_a.py", "import tax"},
                              {"app/items/[id]/page.tsx", ""},
                              {"new.spec.ts", "page.goto('/items/new')"}},
                             {{"tax.py", ""}, {"app/items/new/page.tsx", ""}});
  EXPECT_EQ(affected_tests(map_of(source), "tax.py"), Names{"test_a.py"});
  EXPECT_EQ(affected_tests(map_of(source), "app/items/new/page.tsx"), Names{"new.spec.ts"});

  const SourceMap stored = map_of(source, MapScope::without_change);
  EXPECT_EQ(stored.find("tax.py"), nullptr);
  EXPECT_EQ(affected_tests(stored, "lib/tax.py"), Names{"test_a.py"});
  EXPECT_EQ(affected_tests(stored, "app/items/[id]/page.tsx"), Names{"new.spec.ts"});
}

TEST(DependencyGraph, TheMostExactRouteServesAUrlInsideItsLayouts) {
  const SourceFixture source({{"app/layout.tsx", ""},
                              {"app/items/[id]/page.tsx", ""},
                              {"app/items/new/page.tsx", ""},
                              {"views/cart.erb", ""},
                              {"a.spec.ts", "page.goto('/items/new')"},
                              {"b.spec.ts", "page.goto('/shop/cart/7')"}},
                             {}, {{"/cart/:id", {"views/cart.erb"}}});
  EXPECT_EQ(source.dependencies("a.spec.ts", EdgeKind::visit), (Names{"app/items/new/page.tsx", "app/layout.tsx"}));
  EXPECT_EQ(source.dependencies("b.spec.ts", EdgeKind::visit), Names{"views/cart.erb"});
}

TEST(AffectedFiles, AChangeThatNoTestDependsOnIsNamed) {
  const SourceFixture source({{"a.py", "import b"}, {"b.py", "import a"}, {"c.py", ""}, {"test_a.py", "import a"}});
  EXPECT_EQ(changes_without_tests(map_of(source), Names{"b.py", "c.py", "notes"}, {source.id("test_a.py")}),
            (Names{"c.py", "notes"}));
}

TEST(Reach, ItIsHighestForAUserOfTheEditedNameAndFallsWithEachStep) {
  const SourceFixture source({{"tax.py", "def rate():\n  return 2"},
                              {"bill.py", "import tax"},
                              {"test_a.py", "import tax\ntax.rate()"},
                              {"test_b.py", "import tax"},
                              {"test_c.py", "import bill"}});
  const FileDiff diff = diff_of(source.id("tax.py"), "tax.py", "def rate():\n  return 1", "def rate():\n  return 2");
  const auto reach = reach_scores(source.graph(), {&diff, 1});
  EXPECT_FLOAT_EQ(reach[source.id("test_a.py")].score.value, 1);
  EXPECT_FLOAT_EQ(reach[source.id("test_b.py")].score.value, 0.5);
  EXPECT_FLOAT_EQ(reach[source.id("test_c.py")].score.value, 0.25);
  EXPECT_EQ(reach[source.id("test_c.py")].steps, 2);
}

TEST(Relevance, RareWordsAndSharedCommitsRelateATestThatImportsNothing) {
  const SourceFixture source(
      {{"schema.sql", ""}, {"test_a.py", "voucher shop"}, {"test_b.py", "shop"}, {"test_c.py", "mail"}});
  const FileId schema = source.id("schema.sql");
  const FileDiff diff = diff_of(schema, "schema.sql", "", "voucher shop");
  const auto found = relevance_of(source.graph(), {&diff, 1}, {{schema, source.id("test_c.py")}, {schema}});
  ASSERT_EQ(found.size(), 3);
  EXPECT_GT(found[0].similarity, 2 * found[1].similarity);
  EXPECT_EQ(found[0].similar_to, "schema.sql");
  EXPECT_EQ(found[2], (Relevance{.file = "test_c.py", .co_change = 0.25, .changes_with = "schema.sql"}));
}

TEST(Relevance, OnlyTheBestTestsAreKept) {
  FileTexts texts{{"tax.py", ""}, {"bill.py", "import tax"}, {"test_z.py", "import tax"}};
  for (std::size_t n = 0; n < k_most_relevant_tests; ++n) texts[fmt::format("test_{}.py", n)] = "import bill";
  const auto tests = reached_tests(SourceFixture(texts), "tax.py");
  EXPECT_EQ(tests.size(), k_most_relevant_tests);
  EXPECT_EQ(tests.back(), "test_z.py");
}

}  // namespace
}  // namespace smart_tests
