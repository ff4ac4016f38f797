#include "predict/learning.h"

#include <gmock/gmock.h>

#include "history_fixture.h"

namespace smart_tests {
namespace {

using Learned = HistoryFixture;

TEST_F(Learned, AFailureIsNewOnlyOnce) {
  run("a", "PP");
  EXPECT_EQ(run("b", "FP").new_failures, std::vector{file_number(0)});
  EXPECT_EQ(run("c", "FF").new_failures, std::vector{file_number(1)});
  EXPECT_TRUE(run("d", "FF").new_failures.empty());
  EXPECT_EQ(breaks().size(), 2);
}

TEST_F(Learned, ATestStaysRedOnItsBranchWhileOthersPassIt) {
  run("a", "PP", on("main"));
  run("b", "FP", on("topic"));
  run("c", "PP", on("main"));
  EXPECT_THAT(ranked(file_number(0), {}, "topic").reason.value(),
              testing::StartsWith("failed last time on this branch"));
  EXPECT_EQ(ranked(file_number(0), {}, "main").priority, Priority::normal);
  EXPECT_TRUE(run("d", "FP", on("topic")).new_failures.empty());
}

TEST_F(Learned, APassOnTheSameCodeTakesAFailureBack) {
  run("a", "PP");
  run("b", "FP");
  run("c", "PP");
  EXPECT_EQ(stats(0).failures, 1);
  run("b", "PP");
  EXPECT_EQ(stats(0).failures, 0);
  EXPECT_EQ(stats(0).flakes, 1);
  EXPECT_FALSE(stats(0).runs_since_failure());
  EXPECT_TRUE(history.breaks.empty());
}

TEST_F(Learned, APassInAnotherFlavorOrOfAnotherCaseTakesNothingBack) {
  run("a", "PP");
  run("b", "FP");
  case_name = "y";
  run("b", "PP");
  EXPECT_TRUE(stats(0).red);
  case_name = "x";
  run("b", "PP", {.session = {.flavors = {{"os", "mac"}}}});
  EXPECT_EQ(stats(0).failures, 1);
  EXPECT_EQ(ranked(file_number(0)).priority, Priority::urgent);
}

TEST_F(Learned, ATestThatDidNotRunOrWasSkippedHasNotPassed) {
  run("a", "FFP");
  run("b", " SP");
  EXPECT_TRUE(stats(0).red && stats(1).red);
}

TEST_F(Learned, PartOfASuiteDoesNotCalibrate) {
  run("a", "PPPP");
  EXPECT_FALSE(run("b", "FPP ").full);
  EXPECT_FALSE(run("c", "PF  ", with_subset(4, {0, 1})).full);
  EXPECT_FALSE(run("d", "PPFS", with_subset(4, {0, 1, 2})).full);
  EXPECT_TRUE(history.breaks.empty());
  EXPECT_TRUE(run("e", "FPPP", with_subset(4, {0, 1})).full);
  EXPECT_EQ(history.breaks.size(), 1);
}

TEST_F(Learned, AFullRunNeedsNeitherDeletedTestsNorAnotherBranchs) {
  run("a", "PPP", on("main"));
  run("b", "PPPP", on("topic"));
  EXPECT_TRUE(run("c", "PPP", on("main")).full);
  EXPECT_TRUE(run("d", "PPP", on("other")).full);
  SessionRecord deletion = on("main");
  deletion.session.change = {.known = true, .paths = {"tests/t000.py"}, .deleted = {"tests/t000.py"}};
  EXPECT_TRUE(run("e", " PP", deletion).full);
}

TEST_F(Learned, ASuiteThatStaysSmallerForWeeksHasShrunk) {
  run("a", "PPPP");
  for (const char* commit : {"b", "c", "d", "e", "f", "g"}) EXPECT_FALSE(run(commit, "PP").full);
  EXPECT_TRUE(run("h", "PP", {.session = {.build = {.position = std::int64_t{15} * 86'400'000}}}).full);
}

TEST_F(Learned, ACandidateWithoutTestsStopsBeingNewOnceItHasRun) {
  run("a", "PP");
  EXPECT_TRUE(ranked(file_number(2)).is_new);
  EXPECT_TRUE(run("b", "PP", with_subset(3, {0, 1, 2})).full);
  EXPECT_EQ(ranked(file_number(2)).priority, Priority::no_tests);
  EXPECT_TRUE(ranked(file_number(2), {.known = true, .paths = {"tests/t002.py"}}).is_new);
}

TEST_F(Learned, ASilentFileWithATestsNameIsNotWrittenOff) {
  const TestPath silent = TestPath::of_file("tests/test_lost.py");
  const auto plan = std::make_shared<Plan>(Plan{.tests = {{.path = file_number(0)}, {.path = silent}}});
  EXPECT_FALSE(run("a", "P", {.subsets = {{.plan = plan, .handed = {0, 1}}}}).full);
  EXPECT_FALSE(ranked(silent).is_new);
  EXPECT_EQ(ranked(silent).priority, Priority::normal);
}

TEST_F(Learned, ABreakIsNoEvidenceIfOnlyTheCutMadeItsRunFull) {
  run("a", "PPP");
  SessionRecord whole = with_subset(3, {0, 1, 2});
  whole.subsets[0].selection.chosen = {0, 1, 2};
  EXPECT_TRUE(run("b", "FPP", whole).full);
  EXPECT_TRUE(breaks().empty());
  whole.subsets[0].selection.basis = Basis::learning_run;
  run("c", "PFP", whole);
  EXPECT_EQ(breaks().size(), 1);
}

TEST_F(Learned, ARunOfSkipsIsNotFull) {
  run("a", "PPPS");
  EXPECT_TRUE(run("b", "PPPS").full);
  EXPECT_FALSE(run("c", "PSSS").full);
  EXPECT_FALSE(run("d", "SSSS").full);
  EXPECT_FALSE(run("e", "SSSS").full);
}

TEST_F(Learned, IdsThatChangeDoNotKeepARunFromBeingFull) {
  const auto is_full = [&](const Names& cases) {
    SessionRecord record{.session = {.build = {.name = std::to_string(history.builds)}}};
    Report& report = record.reports.emplace_back();
    for (const auto& name : cases) report.cases.push_back({.path = file_number(0).add("testcase", name)});
    return learn_build(history, record.session.build, runs_of({&record, 1}, {.depth = 2}), {}).at(0).full;
  };
  // Three workers have each run the first test under an id of their own.
  EXPECT_TRUE(is_full({"token[a]", "token[b]", "token[c]", "n[1]", "n[2]"}));
  EXPECT_TRUE(is_full({"token[d]", "n[1]", "n[2]"}));
  EXPECT_FALSE(is_full({"token[e]", "n[3]"}));
}

TEST_F(Learned, ACandidateThatARunNeverReachedStaysNew) {
  run("a", "PP");
  run("b", "F ", with_subset(3, {0, 1, 2}));
  run("c", "PF", with_subset(3, {0, 1, 2}));
  EXPECT_TRUE(ranked(file_number(2)).is_new);
}

TEST_F(Learned, HistoryFollowsARenamedFile) {
  seconds = 7;
  run("a", "F");
  const Change rename{.known = true, .renames = {{.to = "tests/t001.py", .from = "tests/t000.py"}}};
  EXPECT_EQ(ranked(file_number(1), rename).expected, 7 * k_second);
  run("b", " P", {.session = {.change = rename}});
  EXPECT_EQ(stats(1).runs, 2);
  EXPECT_EQ(stats(1).failures, 1);
}

TEST_F(Learned, AnEarlyFailureDoesNotMakeATestLookQuick) {
  seconds = 60;
  run("a", "P");
  seconds = 1;
  run("b", "F");
  EXPECT_EQ(ranked(file_number(0)).expected, 60 * k_second);
}

// The counters are kept step by step. Here they are counted afresh from the whole record.
TEST_F(Learned, CountersEqualAPlainRecount) {
  for_seeds(40, [&](Dice& dice) {
    history = {};
    std::vector<std::pair<int, char>> record;  // Commit and letter.
    for (int build = dice.between(1, 150), commit = 0; build > 0; --build) {
      const int tested = dice.one_in(4) ? std::max(0, commit - dice.between(0, 3)) : ++commit;
      const char letter = dice.one_in(record.size() < 10 ? 2 : 60) ? 'F' : 'P';
      run(std::to_string(tested), std::string(1, letter));
      record.emplace_back(tested, letter);
    }
    std::uint32_t failures = 0;
    std::uint32_t flakes = 0;
    std::optional<std::uint32_t> since;
    for (auto entry = record.begin(); entry != record.end(); ++entry) {
      if (entry->second != 'F') continue;
      const bool passed_later = std::find(entry, record.end(), std::pair(entry->first, 'P')) != record.end();
      ++(passed_later ? flakes : failures);
      if (!passed_later) since = static_cast<std::uint32_t>(record.end() - entry - 1);
    }
    EXPECT_EQ(stats(0).runs, record.size());
    EXPECT_EQ(stats(0).failures, failures);
    EXPECT_EQ(stats(0).flakes, flakes);
    EXPECT_EQ(stats(0).runs_since_failure(), since);
  });
}

}  // namespace
}  // namespace smart_tests
