#include "predict/costs.h"

#include <gmock/gmock.h>

#include <numeric>

#include "history_fixture.h"
#include "select/answer.h"
#include "select/balance.h"
#include "select/likeliest_first.h"
#include "select/selection.h"

namespace smart_tests {
namespace {

constexpr Micros k_millisecond = 1000;

TestPath case_number(int file, int number) {
  return file_number(file).add("testcase", fmt::format("t{:03}", number));
}

// Each file has a load, and cases that take `each` milliseconds.
Plan plan_of_files(const std::vector<int>& loads, int cases, int each) {
  Plan plan{.has_history = true};
  for (const int load : loads) {
    plan.loads.push_back({.time = load * k_millisecond});
    const auto file = static_cast<LoadNumber>(plan.loads.size());
    for (int n = 0; n < cases; ++n)
      plan.tests.push_back(
          {.path = case_number(static_cast<int>(file), n), .expected = each * k_millisecond, .load = file});
  }
  return plan;
}

Policy within(Micros milliseconds) {
  return {.goal = {.kind = Goal::Kind::time, .time = milliseconds * k_millisecond}};
}

TEST(Costs, ALoadCountsOnce) {
  Plan plan = plan_of_files({500, 300}, 3, 10);
  plan.loads.push_back({.time = 70 * k_millisecond, .outer = 1});
  plan.tests[1].load = plan.tests[2].load = 3;
  EXPECT_EQ(plan.expected_time(Ranks{0}), 510 * k_millisecond);
  EXPECT_EQ(plan.expected_time(Ranks{1, 2}), 590 * k_millisecond);
  EXPECT_EQ(plan.expected_time(plan.all()), 930 * k_millisecond);
}

TEST(Costs, ATimeIsOnTheClock) {
  Plan plan = plan_of_files({500, 500, 500}, 2, 100);
  EXPECT_EQ(select_tests(plan, within(1400)).chosen.size(), 4);
  plan.speed.start = 700 * k_millisecond;
  EXPECT_EQ(select_tests(plan, within(1400)).chosen.size(), 2);
  plan.speed.parallelism = 3;
  EXPECT_EQ(select_tests(plan, within(1400)).chosen.size(), 6);
  plan.tests[0].expected = 800 * k_millisecond;
  EXPECT_THAT(select_tests(plan, within(1400)).chosen.list(), testing::Not(testing::Contains(0)));
}

Plan random_plan(Dice& dice, int fewest_cases, int most_cases) {
  std::vector<int> loads(dice.between(1, 12));
  for (int& load : loads) load = dice.between(0, 900);
  Plan plan = plan_of_files(loads, dice.between(fewest_cases, most_cases), 1);
  for (auto& test : plan.tests) test.expected = dice.between(1, 400) * k_millisecond;
  return plan;
}

TEST(Costs, NoSelectionOutlastsItsTime) {
  for_seeds(300, [](Dice& dice) {
    Plan plan = random_plan(dice, 1, 9);
    dice.shuffle(plan.tests);
    plan.speed = {.start = dice.between(0, 500) * k_millisecond, .parallelism = dice.between(10, 40) / 10.0};
    const int limit = dice.between(1900, 6000);
    const Selection selection = select_tests(plan, within(limit));
    EXPECT_LE(plan.expected_elapsed(selection.chosen), (limit * k_millisecond) + 1);
  });
}

TEST(Costs, TheBestCasesOfAFileShareItsLoad) {
  const ExpectedLoads loads{.loads = {{.time = 8 * k_second}}, .of_candidates = {1, 1, 1, 0}};
  const std::vector chances{0.3, 0.2, 0.01, 0.1};
  const auto rates = chances_per_second(chances, {1, 1, 1, 1}, loads, std::vector<bool>(4));
  EXPECT_THAT(rates, testing::Pointwise(testing::DoubleNear(1e-6), {0.05, 0.05, 0.01, 0.1}));
  EXPECT_GT(rates[0], rates[1]);
  EXPECT_EQ(chances_per_second(chances, {1, 1, 1, 1}, loads, {false, false, true, false}), chances);
}

std::vector<Micros> bin_times(const Plan& plan, std::size_t count) {
  const Subset subset{.plan = std::make_shared<Plan>(plan), .selection = {.chosen = plan.all()}};
  std::vector<Micros> times;
  std::size_t handed = 0;
  for (std::size_t number = 1; number <= count; ++number) {
    const auto answer = trimmed(hand_out(subset, Split{.bin = {number, count}}), AnswerDetail::handed);
    times.push_back(answer.subset.plan->expected_time(answer.subset.handed) / k_millisecond);
    handed += answer.subset.handed.size();
  }
  EXPECT_EQ(handed, plan.tests.size());
  return times;
}

TEST(Costs, ASlowFixtureIsPaidInOneBin) {
  EXPECT_THAT(bin_times(plan_of_files({9000, 10, 10}, 20, 10), 3), testing::ElementsAre(9200, 210, 210));
}

TEST(Costs, AFileThatLoadsQuicklyIsDivided) {
  EXPECT_THAT(bin_times(plan_of_files({100}, 40, 1000), 4), testing::Each(10'100));
}

TEST(Costs, BinsAreNeverEmptyAndNearlyEven) {
  for_seeds(300, [](Dice& dice) {
    Plan plan = random_plan(dice, 6, 40);
    const auto times = bin_times(plan, dice.between(2, 6));
    EXPECT_GT(std::ranges::min(times), 0);
    const Micros mean = std::reduce(times.begin(), times.end()) / std::ssize(times);
    // The slack is two of the longest loads and the longest test.
    EXPECT_LE(std::ranges::max(times), mean + 2200);
  });
}

TEST(FailFast, TakesWholeFilesByChanceForTheirTime) {
  Plan plan = plan_of_files({900, 10, 10}, 2, 10);
  for (auto& test : plan.tests) test.probability = 0.01F;
  plan.tests[0].probability = 0.5F;
  plan.tests[5].probability = 0.4F;
  const auto tests = plan.paths(plan.all());
  EXPECT_EQ(likeliest_first(plan, tests), plan.paths(Ranks{4, 5, 2, 3, 0, 1}));
  EXPECT_EQ(likeliest_part(plan, tests), plan.paths(Ranks{2, 3, 4, 5}));
  plan.dependencies = {{.test = tests[4], .needs = tests[0]}};
  EXPECT_EQ(likeliest_first(plan, tests), plan.paths(Ranks{0, 1, 4, 5, 2, 3}));
  plan.speed.start = k_second;
  EXPECT_THAT(likeliest_part(plan, tests), testing::IsEmpty());
}

class CostHistory : public HistoryFixture {
 protected:
  // A run of two files with one case each, which `run` has timed.
  void timed_run(Micros elapsed, Micros busy) {
    SessionRecord record{.session = {.build = {.name = std::to_string(history.builds)}}};
    record.reports = {
        {.origin = {.ending = RunnerExit{.elapsed = elapsed - k_second}, .busy = busy, .elapsed = elapsed},
         .cases = {{.path = case_number(0, 0), .duration = 3 * k_second},
                   {.path = case_number(1, 0), .duration = 4 * k_second}},
         .loads = {{file_number(0), 2 * k_second}, {file_number(1), k_second}}}};
    learn_build(history, record.session.build, runs_of({&record, 1}, granularity), {.granularity = granularity});
  }

  Granularity granularity{.depth = 2};
};

TEST_F(CostHistory, LearnsTheStartTheLoadsAndTheParallelism) {
  timed_run(12 * k_second, 5 * k_second);
  const Plan made = plan(std::vector{case_number(0, 0), case_number(1, 0)});
  EXPECT_EQ(made.speed.start, 7 * k_second);
  EXPECT_EQ(made.speed.parallelism, 2);
  EXPECT_EQ(made.speed.full_run, 11 * k_second);
  EXPECT_EQ(made.expected_elapsed(made.all()), 12 * k_second);
  EXPECT_EQ(plan(std::vector{case_number(0, 0)}).speed.full_run, 0);
}

TEST_F(CostHistory, TimeThatNoReportExplainsIsSharedByTheTests) {
  timed_run(16 * k_second, 14 * k_second);
  EXPECT_EQ(ranked(case_number(0, 0)).expected, 5 * k_second);
}

TEST_F(CostHistory, AFileThatIsSelectedWholeHasItsLoadInItsTime) {
  granularity = {};
  timed_run(12 * k_second, 10 * k_second);
  EXPECT_EQ(ranked(file_number(0)).expected, 5 * k_second);
  EXPECT_THAT(history.loads, testing::IsEmpty());
}

}  // namespace
}  // namespace smart_tests
