#include "domain/file_finder.h"
#include "domain/granularity.h"
#include "domain/run.h"
#include "domain/test_patterns.h"
#include "support.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

TEST(TestPath, EscapesFourCharactersAndSortsAttributes) {
  EXPECT_EQ(TestPath().add("testcase", "a=b#c&d%e+ f").text(), "testcase=a%3Db%23c%26d%25e+ f");
  EXPECT_EQ(TestPath::parse("file=a&z=1&k=2#&#class=%C3%A9%zz").text(), "file=a&k=2&z=1#class=é%25zz");
  EXPECT_EQ(TestPath::parse("&os=linux").text(), "&os=linux");
  for (const char* text : {"a.py", "file=a=b", "file=a#", "file=a&b"})
    EXPECT_THROW(TestPath::parse(text), Error) << text;
}

TEST(TestPath, AnyNamesSurviveItsStringForm) {
  for_seeds(500, [](Dice& dice) {
    std::vector<TestPath::Component> components(dice.between(1, 4));
    for (auto& component : components) {
      for (const char* key : {"type", "name", "x=&"}) component[key] = dice.text("a2%=#&+ 5", 6);
    }
    const TestPath path = TestPath::from_components(components);
    EXPECT_EQ(TestPath::parse(path.text()).components(), components);
    EXPECT_EQ(path.depth(), components.size());
    EXPECT_EQ(path.prefix(1), TestPath::from_components({components[0]}).text());
  });
}

TEST(TestPath, AClassNamedAfterItsFileMovesWithIt) {
  EXPECT_EQ(TestPath::parse("file=t/a.py#class=t.a.Cart#testcase=x").moved_to("u/b.py").text(),
            "file=u/b.py#class=u.b.Cart#testcase=x");
}

TEST(TestPath, ItsStablePartHasNoParametersOrGeneratedIds) {
  const auto stable = [](const char* name) { return TestPath::of_file("a[1].py").add("testcase", name).stable_part(); };
  EXPECT_EQ(stable("test_x[a-[7]]"), "file=a[1].py#testcase=test_x");
  EXPECT_EQ(stable("holds 0x55d0c0ffee00 at 1767225600123"), "file=a[1].py#testcase=holds * at *");
  EXPECT_EQ(stable("user 123e4567-e89b-12d3-a456-426614174000"), "file=a[1].py#testcase=user *");
  EXPECT_EQ(stable("[fast] adds 2024"), "file=a[1].py#testcase=[fast] adds 2024");
  EXPECT_EQ(TestPath::of_file("t[1767225600123]").stable_part(), "file=t[1767225600123]");
}

TEST(Granularity, AWholeFileAmongCasesHoldsItsOwnResults) {
  const std::vector candidates{TestPath::parse("file=a#testcase=x"), TestPath::parse("file=b")};
  const std::vector results{TestPath::parse("file=a#testcase=x#step=1"), TestPath::parse("file=b#testcase=y")};
  const Granularity granularity{.depth = 2, .groups = groups_among(candidates, 2, results)};
  EXPECT_EQ(granularity.test_of(results[0]).text(), "file=a#testcase=x");
  EXPECT_EQ(granularity.test_of(results[1]).text(), "file=b");
}

FileFinder finder(std::string folder, const Names& checkout, const Names& candidates = {}) {
  return {std::move(folder), {[candidates] { return candidates; }, [checkout] { return checkout; }}};
}

std::string class_in(FileFinder&& files, std::string_view name) {
  const auto found = files.find_class(name);
  return found ? found->file + " " + found->inner : "none";
}

TEST(FileFinder, FindsAFileHoweverItIsSpelled) {
  auto files = finder("pkg", {"pkg/t/a.py", "t/a.py", "web/e2e/b.spec.ts"});
  EXPECT_EQ(files.find_file("./t/a.py"), "pkg/t/a.py");
  EXPECT_EQ(files.find_file("/other/checkout/pkg/t/a.py"), "pkg/t/a.py");
  EXPECT_EQ(files.find_file(R"(C:\agent\t\a.py)"), "t/a.py");
  EXPECT_EQ(files.find_file("b.spec.ts"), "web/e2e/b.spec.ts");
  EXPECT_FALSE(files.find_file("a.py"));
}

TEST(FileFinder, FindsTheFileOfADottedClass) {
  EXPECT_EQ(class_in(finder("", {"tests/sub.dir/test_d.py"}), "tests.sub.dir.test_d.A.B"),
            "tests/sub.dir/test_d.py A.B");
  EXPECT_EQ(class_in(finder("", {"src/test/java/a/FooTest.java"}), "a.FooTest$In"), "src/test/java/a/FooTest.java In");
  EXPECT_EQ(class_in(finder("", {"tests/test_a.py"}), "checkout.tests.test_a"), "tests/test_a.py ");
  EXPECT_EQ(class_in(finder("", {"api/tests/test_a.py", "web/tests/test_a.py"}), "tests.test_a"), "none");
}

TEST(FileFinder, ACandidateSettlesWhatTheCheckoutLeavesOpen) {
  EXPECT_EQ(
      class_in(finder("", {"api/tests/test_a.py", "web/tests/test_a.py"}, {"web/tests/test_a.py"}), "tests.test_a"),
      "web/tests/test_a.py ");
}

// A script named like the tests' folder must not take their results.
TEST(FileFinder, TheLongestModuleWinsWhereverItLies) {
  EXPECT_EQ(class_in(finder("", {"tests", "api/tests/test_a.py"}), "tests.test_a.Cart"), "api/tests/test_a.py Cart");
  EXPECT_EQ(class_in(finder("", {"tests.py", "api/tests/test_a.py"}), "tests.test_a"), "api/tests/test_a.py ");
}

// Returns the outcome of one case from sessions of a history file, which does not say who ran what. Each string is a
// report, with a letter for the status of each mention of the case.
Outcome outcome_of(const std::vector<Names>& sessions) {
  std::vector<SessionRecord> records;
  for (const auto& reports : sessions) {
    SessionRecord& record = records.emplace_back();
    for (const auto& letters : reports) {
      Report& report = record.reports.emplace_back(Report{.time = std::ssize(record.reports)});
      for (const char letter : letters) {
        report.cases.push_back({.path = TestPath::parse("file=a#testcase=x"),
                                .status = static_cast<Status>(std::string_view("PFSR").find(letter))});
      }
    }
  }
  return runs_of(records, {}).at(0).tests.at(0).outcome;
}

TEST(Run, InAHistoryFileALaterPassMakesAFailureAFlake) {
  EXPECT_EQ(outcome_of({{"RP"}}), Outcome::flaky);
  EXPECT_EQ(outcome_of({{"F", "P"}}), Outcome::flaky);
  EXPECT_EQ(outcome_of({{"F"}, {"P"}}), Outcome::flaky);
  EXPECT_EQ(outcome_of({{"FP"}}), Outcome::failed);
  EXPECT_EQ(outcome_of({{"P", "F"}}), Outcome::failed);
  EXPECT_EQ(outcome_of({{"P"}, {"F"}}), Outcome::failed);
  EXPECT_EQ(outcome_of({{"F"}, {"S"}}), Outcome::failed);
  EXPECT_EQ(outcome_of({{"S"}}), Outcome::skipped);
}

TEST(TestPatterns, AClassCoversItsCasesWhateverTheyAreCalled) {
  const TestPatterns patterns(std::vector<std::string>{"a.Cart", "a", "a.Car", "a.Cart.parses[1/2]"});
  for (const char* name : {"adds", "go", "t", "reads a/b", "calls a::b", "parses[3/4]"}) {
    EXPECT_EQ(patterns.covering(TestPath().add("class", "a.Cart").add("testcase", name)),
              (std::vector<std::size_t>{0, 1}))
        << name;
  }
  EXPECT_EQ(patterns.touching(TestPath().add("class", "a.Cart")), (std::vector<std::size_t>{0, 1, 3}));
}

}  // namespace
}  // namespace smart_tests
