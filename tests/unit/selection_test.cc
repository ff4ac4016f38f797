#include "select/selection.h"

#include "base/sorted.h"
#include "select/answer.h"
#include "select/confidence.h"
#include "support.h"

namespace smart_tests {
namespace {

Plan plan_of(const std::vector<int>& milliseconds) {
  Plan plan{.has_history = true};
  for (const int length : milliseconds) {
    const auto rank = static_cast<int>(plan.tests.size());
    plan.tests.push_back({.path = file_number(rank),
                          .expected = Micros{length} * 1000,
                          .score = static_cast<float>(rank) / static_cast<float>(milliseconds.size())});
  }
  return plan;
}

Plan random_plan(Dice& dice, int tests) {
  std::vector<int> lengths(tests);
  for (int& length : lengths) length = dice.between(100, 9000);
  return plan_of(lengths);
}

Policy target(double share) {
  return {.goal = {.kind = Goal::Kind::target, .share = share}};
}

std::vector<SubsetAnswer> bins_of(const Plan& plan, const Policy& policy, Split split) {
  const Subset subset{.plan = std::make_shared<Plan>(plan), .policy = policy, .selection = select_tests(plan, policy)};
  std::vector<SubsetAnswer> bins;
  for (split.bin.number = 1; split.bin.number <= split.bin.count; ++split.bin.number)
    bins.push_back(hand_out(subset, split));
  return bins;
}

TEST(Budget, GoesToTheChangeBeforeTestsThatOthersHaveAdded) {
  Plan plan = plan_of({10, 10, 10, 10});
  plan.tests[2].priority = plan.tests[3].priority = Priority::urgent;
  plan.tests[2].is_new = plan.tests[3].is_new = true;
  plan.tests[3].relevance = 1;
  EXPECT_EQ(select_tests(plan, target(0.5)).chosen.list(), (Ranks{2, 3}));
  plan.traces = "some traces";
  EXPECT_EQ(select_tests(plan, target(0.5)).chosen.list(), (Ranks{0, 3}));
}

TEST(Budget, IsOfTimeAndPassesOverWhatDoesNotFit) {
  EXPECT_EQ(select_tests(plan_of({100, 700, 50, 50, 100}), target(0.2)).chosen.list(), (Ranks{0, 2, 3}));
}

TEST(Budget, GivesAtLeastOneTest) {
  EXPECT_EQ(select_tests(plan_of({100, 50}), target(0)).chosen.list(), Ranks{0});
}

TEST(Budget, YieldsToRequiredTestsOnly) {
  Plan plan = plan_of({500, 400, 100});
  plan.tests[0].priority = Priority::required;
  plan.tests[1].priority = Priority::urgent;
  EXPECT_EQ(select_tests(plan, target(0.1)).chosen.list(), Ranks{0});
}

TEST(Confidence, NeedsNineBreaksForNinetyPercent) {
  EXPECT_EQ(breaks_needed(0.9), 9);
  EXPECT_EQ(breaks_needed(0.95), 19);
  EXPECT_EQ(breaks_needed(0.99), 99);
  Plan plan = plan_of({1, 1, 1, 1});
  plan.breaks.assign(8, {.score = 0.25});
  EXPECT_EQ(select_tests(plan, {}).basis, Basis::untrained);
  EXPECT_EQ(select_tests(plan, {}).chosen.list(), plan.all());
  plan.breaks.push_back({.score = 0});
  EXPECT_EQ(select_tests(plan, {}).chosen.list(), (Ranks{0, 1}));
}

float any_score(Dice& dice) {
  return static_cast<float>(dice.between(1, 9999)) / 10'000;
}

TEST(Confidence, CatchesThePromisedShareOfBreaksLikeThePast) {
  Dice dice(1);
  int caught = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<PastBreak> past(dice.between(9, 150));
    for (auto& each : past) each.score = any_score(dice);
    if (any_score(dice) <= confidence_cut(past, 0.9).value_or(Cut()).threshold) ++caught;
  }
  EXPECT_NEAR(caught / 3000.0, 0.9, 0.025);
}

TEST(Confidence, WidensWhenAProjectGetsHarderToPredict) {
  for_seeds(20, [](Dice& dice) {
    std::vector<PastBreak> past(200);
    for (auto& each : past) each.score = any_score(dice) / 10;
    int misses = 0;
    double widest = 0;
    for (int later = 0; later < 100; ++later) {
      const Cut cut = confidence_cut(past, 0.9).value_or(Cut());
      widest = std::max(widest, cut.aim);
      if (past.emplace_back(any_score(dice)).score > cut.threshold) ++misses;
    }
    // A plain quantile of the last 200 misses about half of these.
    EXPECT_LE(misses, 30);
    EXPECT_GT(widest, 0.95);
  });
}

TEST(Confidence, RestsOnBreaksOfTheSameKindOnceThereAreEnough) {
  std::vector<PastBreak> past(50, {.score = 0.8F, .likeness = ChangeSimilarity::any});
  past.insert(past.end(), 19, {.score = 0.2F, .likeness = ChangeSimilarity::same_kind});
  EXPECT_EQ(confidence_cut(past, 0.9).value_or(Cut()).threshold, 0.8F);
  past.push_back(past.back());
  EXPECT_EQ(confidence_cut(past, 0.9).value_or(Cut()).threshold, 0.2F);
}

TEST(LearningRuns, BecomeRarerWithEvidenceAndReturnAfterMisses) {
  EXPECT_DOUBLE_EQ(learning_share({}, Cut{.aim = 0.9, .breaks = 9}, 0.9), 0.1);
  EXPECT_DOUBLE_EQ(learning_share({}, confidence_cut(std::vector<PastBreak>(19), 0.9, true), 0.9), 0.2);
  EXPECT_DOUBLE_EQ(learning_share({}, confidence_cut(std::vector<PastBreak>(20), 0.9, true), 0.9), 0.1);
  EXPECT_DOUBLE_EQ(learning_share({}, Cut{.aim = 0.9, .breaks = 200}, 0.9), 0.04);
  EXPECT_DOUBLE_EQ(learning_share({.full_run_share = 0.5}, Cut{.aim = 0.9, .breaks = 9}, 0.9), 0.04);
  EXPECT_DOUBLE_EQ(learning_share({}, Cut{.aim = 0.93, .breaks = 200}, 0.9), 0.1);
  EXPECT_DOUBLE_EQ(learning_share({.fixed_share = 0.5}, Cut{.aim = 0.9, .breaks = 200}, 0.9), 0.5);
}

TEST(Similarity, TakesOnlyScoresAboveTheOneGiven) {
  Plan plan = plan_of({1, 1, 1});
  plan.source_read = true;
  plan.tests[1].relevance = 0.2F;
  plan.tests[2].relevance = 0.201F;
  EXPECT_EQ(select_tests(plan, {.goal = {.kind = Goal::Kind::similarity, .share = 0.2}}).chosen.list(), Ranks{2});
}

TEST(Bins, AreDisjointCoverTheSubsetAndAreBalanced) {
  for_seeds(200, [](Dice& dice) {
    const Plan plan = random_plan(dice, dice.between(1, 60));
    const Policy policy = target(dice.between(0, 100) / 100.0);
    const auto count = static_cast<std::size_t>(dice.between(1, 9));
    const auto bins = bins_of(plan, policy, {.bin = {.count = count}});
    const Ranks& chosen = bins[0].subset.selection.chosen.list();
    EXPECT_TRUE(std::ranges::includes(chosen, select_tests(plan, policy).chosen));
    Micros longest = 0;
    for (const Rank rank : chosen) longest = std::max(longest, plan.tests[rank].expected);
    Ranks handed;
    Ranks rest;
    for (const auto& bin : bins) {
      append(handed, bin.subset.handed);
      append(rest, bin.rest);
      EXPECT_LE(plan.expected_time(bin.subset.handed),
                (plan.expected_time(chosen) / static_cast<Micros>(count)) + longest);
      EXPECT_TRUE(plan.tests.size() < count || !bin.subset.handed.empty());
    }
    std::ranges::sort(handed);
    std::ranges::sort(rest);
    EXPECT_EQ(handed, chosen);
    EXPECT_EQ(rest, plan.all_but(chosen));
  });
}

TEST(Bins, OfThreeHundredTestsAreWithinOnePercentOfTheMean) {
  for_seeds(100, [](Dice& dice) {
    const Plan plan = random_plan(dice, 300);
    for (const auto& bin : bins_of(plan, target(1), {.bin = {.count = 4}})) {
      EXPECT_LE(seconds_of(plan.expected_time(bin.subset.handed)),
                1.01 * seconds_of(plan.expected_time(plan.all())) / 4);
    }
  });
}

TEST(Bins, KeepAGroupTogether) {
  for_seeds(100, [](Dice& dice) {
    const Plan plan = random_plan(dice, 20);
    const Split split{.bin = {.count = 4},
                      .division = dice.one_in(2) ? Division::by_name : Division::by_time,
                      .same_bins = {{file_number(3), file_number(11), file_number(19)}}};
    for (const auto& bin : bins_of(plan, target(1), split)) {
      EXPECT_EQ(contains(bin.subset.handed, 3U), contains(bin.subset.handed, 11U));
      EXPECT_EQ(contains(bin.subset.handed, 3U), contains(bin.subset.handed, 19U));
    }
  });
}

TEST(Bins, ByNameLeaveNoGapBetweenDifferentPlans) {
  for_seeds(100, [](Dice& dice) {
    const int tests = dice.between(1, 50);
    std::vector<TestPath> run;
    for (std::size_t worker = 0; worker < 4; ++worker) {
      Plan own = random_plan(dice, tests);
      dice.shuffle(own.tests);
      append(run,
             own.paths(
                 bins_of(own, target(1), {.bin = {.count = 4}, .division = Division::by_name})[worker].subset.handed));
    }
    EXPECT_EQ(run.size(), tests);
    sort_unique(run);
    EXPECT_EQ(run.size(), tests);
  });
}

}  // namespace
}  // namespace smart_tests
