#include <gmock/gmock.h>

#include <cmath>

#include "faults/mutations.h"
#include "faults/recipes.h"
#include "predict/fault_ranking.h"
#include "predict/rehearsals.h"
#include "predict/source_terms.h"
#include "select/confidence.h"
#include "select/selection.h"
#include "support.h"

namespace smart_tests {
namespace {

constexpr Micros k_work = 100 * k_second;

// A sum of twelve even draws is close to a normal distribution, and the same with any standard library.
double lift_around(double mean, Dice& dice) {
  constexpr double k_spread_of_real_lifts = 2;
  double sum = 0;
  for (int draw = 0; draw < 12; ++draw) sum += dice.between(0, 1000) / 1000.0;
  return mean + (k_spread_of_real_lifts * (sum - 6));
}

std::vector<TestPath> files(int first, int count) {
  std::vector<TestPath> tests;
  for (int number = first; number < first + count; ++number) tests.push_back(file_number(number));
  return tests;
}

Calibration calibration_of(const std::vector<double>& lifts, FaultKind kind = FaultKind::without_tests) {
  Calibration calibration{.sketch = sketch_of(files(0, 500), 0)};
  for (const double lift : lifts) {
    const std::string name = fmt::format("{}-{}", static_cast<int>(kind), calibration.faults.size());
    const FaultRanking ranking{.failures = {{.lift = static_cast<float>(lift), .evidence = {.share = 0.1F}}},
                               .groups = {{.share = 1}}};
    calibration.faults.push_back({.id = name, .kind = kind, .commit = name, .traced = ranking});
  }
  return calibration;
}

std::vector<RehearsedBreak> breaks_of(const std::vector<Calibration>& calibrations) {
  return Rehearsals(calibrations, calibrations.back().sketch, true).breaks(k_work);
}

// Plays real breaks, each in a full run. Gives the share that was caught after 0, 1, 2 and more misses.
std::vector<double> caught_after_misses(double harder_by) {
  std::vector<double> caught(5);
  std::vector<double> seen(5);
  for_seeds(400, [&](Dice& dice) {
    std::vector<double> lifts(20);
    for (double& lift : lifts) lift = lift_around(3, dice);
    const auto faults = breaks_of({calibration_of(lifts)});
    const auto real_break = [&] { return static_cast<float>(score_at(lift_around(3 - harder_by, dice), k_work)); };
    for (std::vector<PastBreak> past; past.size() < breaks_needed(0.9); past.push_back({.score = real_break()})) {
      const Cut cut = rehearsed_cut(faults, past, 0.9).value_or(Cut());
      const std::size_t misses = std::min(seen.size() - 1, cut.judged - cut.caught);
      ++seen[misses];
      caught[misses] += real_break() <= cut.threshold ? 1 : 0;
    }
  });
  for (std::size_t misses = 0; misses < seen.size(); ++misses) caught[misses] /= seen[misses];
  return caught;
}

TEST(RehearsedCut, KeepsThePromiseForBreaksLikeTheFaults) {
  EXPECT_GE(caught_after_misses(0)[0], 0.9);
}

TEST(RehearsedCut, WidensUntilThePromiseHoldsForFarHarderBreaks) {
  // These breaks promise 400 times and 60,000 times less for their time than the faults did.
  for (const double harder_by : {6, 11}) {
    const auto caught = caught_after_misses(harder_by);
    SCOPED_TRACE(testing::PrintToString(caught));
    EXPECT_LT(caught[0], 0.3);
    EXPECT_GT(caught[2], caught[1]);
    EXPECT_GE(caught[3], 0.9);
  }
}

TEST(RehearsedCut, IsNotUndoneByOneFarOffFailure) {
  const std::vector<RehearsedBreak> faults(9, {.score = 0.4F});
  const std::vector<PastBreak> past{{.score = 0.9F}};
  EXPECT_THAT(rehearsed_cut(faults, past, 0.9).value_or(Cut()).threshold,
              testing::AllOf(testing::Gt(0.4F), testing::Lt(0.45F)));
}

TEST(RehearsedCut, UsesEasierKindsOnlyToMakeUpTheNumber) {
  std::vector<RehearsedBreak> faults(9, {.score = 0.6F});
  faults.insert(faults.end(), 90, {.score = 0.3F, .kind = FaultKind::mutation});
  const Cut usual = rehearsed_cut(faults, {}, 0.9).value_or(Cut());
  EXPECT_EQ(std::pair(usual.threshold, usual.faults), std::pair(0.6F, std::size_t{9}));
  EXPECT_EQ(rehearsed_cut(faults, {}, 0.95).value_or(Cut()).easiest_kind, FaultKind::mutation);
  EXPECT_FALSE(rehearsed_cut(faults, {}, 0.995));
}

TEST(RehearsedCut, NeverNarrowsAsTheConfidenceRises) {
  for_seeds(200, [](Dice& dice) {
    std::vector<RehearsedBreak> faults(60);
    for (auto& fault : faults) {
      const int kind = std::min(3, dice.between(0, 8));
      fault = {.score = static_cast<float>(dice.between(0, 100 - (25 * kind))) / 100,
               .kind = static_cast<FaultKind>(kind)};
    }
    float last = 0;
    for (const double confidence : {0.5, 0.8, 0.85, 0.9, 0.95, 0.98}) {
      const float threshold = rehearsed_cut(faults, {}, confidence).value_or(Cut()).threshold;
      EXPECT_GE(threshold, last);
      last = threshold;
    }
  });
}

TEST(RehearsedCut, GivesWayToRealBreaks) {
  Plan plan{.tests = {{.path = file_number(0), .score = 0.2F},
                      {.path = file_number(1), .score = 0.4F},
                      {.path = file_number(2), .is_unaffected = true, .score = 0.4F}},
            .rehearsed = std::vector<RehearsedBreak>(9, {.score = 0.3F}),
            .traces = "some traces"};
  plan.learning.sampled = true;
  plan.breaks.assign(8, {.score = 0.1F});
  EXPECT_EQ(select_tests(plan, {}).basis, Basis::rehearsal);
  EXPECT_EQ(select_tests(plan, {}).chosen.list(), Ranks{0});
  plan.breaks.push_back({.score = 0.45F});
  EXPECT_EQ(select_tests(plan, {}).basis, Basis::goal);
  EXPECT_EQ(select_tests(plan, {}).chosen.list(), (Ranks{0, 1}));
  plan.breaks.back().penalty = k_unaffected_penalty;
  EXPECT_EQ(select_tests(plan, {}).chosen.list(), plan.all());
}

TEST(Rehearsals, AgeWithTimeAndWithNewTests) {
  const std::vector calibrations{calibration_of({1})};
  const auto age = [&](int first, Instant days) {
    return age_of(calibrations[0], sketch_of(files(first, 500), days * k_day));
  };
  EXPECT_EQ(age(0, 0), 0);
  EXPECT_EQ(age(0, 90), 0.5);
  EXPECT_NEAR(age(175, 0), 0.5, 0.15);
  EXPECT_GE(age(500, 0), 1);
  const auto breaks_after = [&](Instant days) {
    return Rehearsals(calibrations, sketch_of(files(0, 500), days * k_day), true).breaks(k_work);
  };
  EXPECT_GT(breaks_after(90).at(0).score, breaks_after(0).at(0).score);
  EXPECT_TRUE(breaks_after(180).empty());
}

TEST(Rehearsals, CountOneFaultOfACommit) {
  EXPECT_EQ(breaks_of({calibration_of({1, 2}), calibration_of({1, 2, 3})}).size(), 3);
}

TEST(Rehearsals, FitThePowersOnOtherFaultsThanSetTheCut) {
  // In this suite the text of a case misleads, and its trace does not.
  std::vector calibrations{calibration_of(std::vector<double>(45, 0))};
  for (auto& fault : calibrations[0].faults) {
    fault.traced = {.failures = {{.evidence = {.execution = 4, .share = 0.1F}}},
                    .groups = {{.execution = 4, .share = 0.1F}, {.similarity = 4, .share = 0.8F}, {.share = 0.1F}}};
  }
  const Rehearsals rehearsals(calibrations, calibrations[0].sketch, true);
  EXPECT_GT(rehearsals.powers().execution, 1);
  EXPECT_LT(rehearsals.powers().similarity, 1);
  EXPECT_GT(best_lift(calibrations[0].faults[0].traced, rehearsals.powers()), 1);
  std::set<const Fault*> used;
  for (const auto& each : rehearsals.for_powers()) used.insert(each.fault);
  for (const auto& each : rehearsals.for_the_cut()) used.insert(each.fault);
  EXPECT_EQ(used.size(), 45);
  EXPECT_EQ(std::pair(rehearsals.for_powers().size(), rehearsals.for_the_cut().size()),
            (std::pair<std::size_t, std::size_t>(15, 30)));
  calibrations[0].faults.resize(27);
  EXPECT_EQ(Rehearsals(calibrations, calibrations[0].sketch, true).powers(), EvidencePowers());
}

TEST(Rehearsals, APowerScalesTheMarginOfEvidence) {
  for (const Feature feature : {Feature::execution, Feature::case_similarity})
    EXPECT_NEAR(margin_of(feature, raised(feature, 3, 0.5)), margin_of(feature, 3) / 2, 1e-6);
}

Commit commit_of(const std::string& hash, std::vector<FileChange> files) {
  return {.hash = hash, .parents = {{.hash = hash + "^", .changes = std::move(files)}}};
}

FileChange edit(const std::string& path, int lines_deleted) {
  return {.path = path, .path_to = path, .lines_added = 1, .lines_deleted = lines_deleted};
}

TEST(Recipes, ComeFromCommitsThatEditCodeAndTests) {
  const auto changes = past_changes(std::vector{
      commit_of("rewrites", {edit("src/testing.py", 0), edit("src/__snapshots__/a.test.ts.snap", 1)}),
      commit_of("adds", {edit("Cart.java", 1), edit("CartTest.java", 0)}),
      commit_of("only tests", {edit("README.md", 1), edit("setup.py", 1), edit("tests/a.py", 1)}),
      commit_of("only code", {edit("a.go", 1)}), commit_of("old", {edit("a.go", 1), edit("a_test.go", 1)})});
  const auto commits = [](const std::vector<FaultRecipe>& recipes) {
    Names names;
    for (const auto& recipe : recipes) names.push_back(recipe.change.commit);
    return names;
  };
  EXPECT_EQ(commits(recipes_of(FaultKind::without_tests, changes)), (Names{"rewrites", "old"}));
  auto recipes = recipes_of(FaultKind::undone, changes);
  EXPECT_EQ(commits(take_period(recipes, 4)), (Names{"adds", "rewrites"}));
  EXPECT_EQ(commits(recipes), Names{"old"});
  EXPECT_EQ(busiest_code({"Cart.java", "a.go", "a_test.go", "jest.config.js"}, changes), (Names{"a.go", "Cart.java"}));
}

TEST(Recipes, APartHasOneHunkWithItsFilesHeader) {
  const std::string a = "diff --git a/a b/a\n--- a/a\n+++ b/a\n";
  const std::string b = "diff --git a/b b/b\n--- a/b\n+++ b/b\n";
  const std::string first = "@@ -1 +1 @@\n-@@ x\n+y\n";
  const std::string second = "@@ -9 +9 @@\n-x\r\n+y\r\n";
  std::set<std::string> parts;
  const std::string patch = a + first + second + b + first;
  for (int seed = 0; seed < 30; ++seed) parts.insert(one_hunk_of(patch, std::to_string(seed)));
  EXPECT_EQ(parts, (std::set{a + first, a + second, b + first}));
  EXPECT_EQ(one_hunk_of(a + first, ""), "");
  EXPECT_EQ(one_hunk_of("", ""), "");
}

TEST(Mutations, SwapOperatorsInCodeOnly) {
  const std::string rest = "\r\n# a + b\r\nx = 'a < b'\r\ny = \"\"\"\r\na and b\r\n\"\"\"\r\n";
  EXPECT_EQ(mutations_of("a.py", "z = a == b" + rest, 5), Names{"z = a != b" + rest});
}

}  // namespace
}  // namespace smart_tests
