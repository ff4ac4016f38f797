#include <gmock/gmock.h>

#include <cmath>

#include "base/portable_math.h"
#include "history_fixture.h"
#include "predict/refit.h"

namespace smart_tests {
namespace {

using Labels = HistoryFixture;
using Calibration = HistoryFixture;
using Durations = HistoryFixture;
using Model = HistoryFixture;

SessionRecord changing(std::string file) {
  return {.session = {.change = {.known = true, .paths = {std::move(file)}}}};
}

std::vector<TestPath> first_files(int count) {
  std::vector<TestPath> tests(count);
  for (int test = 0; test < count; ++test) tests[test] = file_number(test);
  return tests;
}

TEST_F(Labels, AFlakeTeachesNothing) {
  run("a", "PPP");
  run("b", "FPP", changing("src/cart.py"));
  EXPECT_EQ(history.model.training_runs.size(), 1);
  run("b", "PPP", changing("src/cart.py"));
  EXPECT_TRUE(history.model.training_runs.empty());
  EXPECT_TRUE(history.episodes.at(1).failures.empty());
}

TEST_F(Labels, AFailureOfTheBaseIsNotBlamedOnTheBranch) {
  run("a", "PPP", on("main"));
  run("b", "FPP", on("main"));
  run("c", "PPP", on("main"));
  SessionRecord branch = on("topic");
  branch.session.change = {.known = true, .paths = {"src/cart.py"}, .base_commits = {"b"}, .base_branch = "main"};
  run("d", "FPP", branch);
  EXPECT_FALSE(history.episodes.back().failures.at(0).is_new);
  EXPECT_EQ(breaks().size(), 1);
}

TEST_F(Labels, ARunInWhichNearlyAllFailedBlamesNoTest) {
  run("a", std::string(20, 'P'));
  run("b", std::string(19, 'F') + "P", changing("src/cart.py"));
  EXPECT_TRUE(history.model.training_runs.empty());
  EXPECT_TRUE(breaks().empty());
  EXPECT_EQ(stats(0).failures, 0);
  EXPECT_EQ(ranked(file_number(0)).priority, Priority::urgent);
}

TEST_F(Calibration, OneBreakageInTwoFlavorsCountsOnce) {
  const auto build = [&](Status status) {
    std::vector records{in_flavor("linux"), in_flavor("mac")};
    for (auto& record : records)
      record.reports = {{.cases = {{.path = file_number(0), .status = status}, {.path = file_number(1)}}}};
    learn_build(history, {.name = std::to_string(history.builds)}, runs_of(records, {}), {.prior = &built_in_prior()});
  };
  build(Status::passed);
  build(Status::failed);
  EXPECT_EQ(breaks().size(), 1);
}

TEST_F(Calibration, TellsSingleChangesFromBatchesAndUnknownOnes) {
  SessionRecord nightly = changing("src/cart.py");
  nightly.session.change.batch = true;
  run("a", "PPP");
  run("b", "FPP", changing("src/cart.py"));
  run("c", "PFP", nightly);
  run("d", "PPF");
  const auto likenesses = [&](const Change& change) {
    std::vector<ChangeSimilarity> all;
    std::ranges::transform(breaks(change), std::back_inserter(all), &PastBreak::likeness);
    return all;
  };
  using enum ChangeSimilarity;
  EXPECT_EQ(likenesses({.known = true}), (std::vector{same_kind, known_change, any}));
  EXPECT_EQ(likenesses({}), (std::vector{any, any, same_kind}));
}

TEST_F(Durations, OneStalledRunDoesNotCount) {
  for (const int length : {2, 2, 900}) {
    seconds = length;
    run("a", "P");
  }
  EXPECT_EQ(ranked(file_number(0)).expected, 2 * k_second);
}

TEST_F(Durations, ATestNewToAFlavorIsScaledAsTheOthersAre) {
  run("a", "P", in_flavor("linux"));
  seconds = 10;
  run("b", " P", in_flavor("linux"));
  seconds = 3;
  run("c", "P", in_flavor("mac"));
  const Plan mac = plan(first_files(2), {}, "", "mac");
  EXPECT_EQ(mac.expected_time(mac.all()), 33 * k_second);
}

TEST_F(Durations, ANewTestIsAsLongAsItsNeighbours) {
  seconds = 8;
  run("a", "PPP");
  EXPECT_EQ(plan(first_files(4)).expected_time(Ranks{0, 1, 2, 3}), 32 * k_second);
}

TEST_F(Model, LearnsWhichTestAFileBreaksAndSaysSo) {
  Dice dice(1);
  const std::array<std::string, 4> files{"lib/alpha.c", "lib/bravo.c", "lib/delta.c", "lib/gamma.c"};
  for (int build = 0; build < 120; ++build) {
    refit_if_due(history.model, built_in_prior());
    const int file = dice.between(0, 3);
    std::string letters(30, 'P');
    if (build % 2 == 1) letters[file] = 'F';
    run(std::to_string(build), letters, changing(files.at(file)));
  }
  run("green", std::string(30, 'P'));
  EXPECT_GT(history.model.fits_adopted, 0);
  for (int file = 0; file < 4; ++file) {
    const RankedTest best = plan(first_files(30), changing(files.at(file)).session.change).tests.front();
    EXPECT_EQ(best.path, file_number(file));
    EXPECT_THAT(best.reason.value(), testing::HasSubstr("earlier changes to " + files.at(file)));
  }
}

// Makes a run of ten tests, of which one stands out by `feature`. That test fails if `it_fails`, and else another does.
TrainingRun run_where(Feature feature, bool it_fails) {
  TrainingRun training_run{.examples = std::vector<TrainingRun::Example>(10)};
  training_run.examples[0].row.set(feature, 1);
  training_run.examples[it_fails ? 0 : 1].blame = 1;
  return training_run;
}

TEST(Refit, IsRareAndKeepsTheOldModelIfTheNewOneDoesWorse) {
  ProjectModel model;
  const Forest no_prior;
  for (int training_run = 0; training_run < 100; ++training_run)
    remember_training_run(model, run_where(Feature::flips, training_run < 85));
  EXPECT_TRUE(refit_if_due(model, no_prior));
  EXPECT_EQ(model.fits_rejected, 1);
  EXPECT_TRUE(model.forest.trees.empty());
  for (int training_run = 0; training_run < 30; ++training_run) {
    EXPECT_FALSE(refit_if_due(model, no_prior));
    remember_training_run(model, run_where(Feature::flips, true));
  }
  EXPECT_TRUE(refit_if_due(model, no_prior));
  EXPECT_EQ(model.fits_adopted, 1);
  EXPECT_GT(model.forest.margin(model.training_runs[0].examples[0].row), model.forest.margin({}) + 1);
}

TEST(Prior, ReadsBackAsItIsWrittenAndRefusesTreesThatLoop) {
  EXPECT_EQ(built_in_prior().text(), built_in_prior_text());
  EXPECT_EQ(error_of([] { Forest::parse("smart-tests prior 1\n0:1:1:0 1 2"); }), "line 2: '0:1:1:0' is out of range");
}

TEST(Forest, GivesManyRowsTheMarginsThatItGivesEach) {
  Dice dice(1);
  std::vector<FeatureRow> rows(200);
  std::vector<const FeatureRow*> pointers;
  std::vector<double> one_by_one;
  for (auto& row : rows) {
    for (auto& level : row.levels) level = static_cast<std::uint8_t>(dice.one_in(2) ? 0 : dice.between(90, 170));
    pointers.push_back(&row);
    one_by_one.push_back(built_in_prior().margin(row));
  }
  EXPECT_EQ(built_in_prior().margins(pointers), one_by_one);
}

TEST(PortableMath, AgreesWithTheLibrary) {
  for_seeds(200, [](Dice& dice) {
    const double x = dice.between(-30'000, 30'000) / 1000.0;
    EXPECT_NEAR(portable_exp(x) / std::exp(x), 1, 1e-9);
    EXPECT_NEAR(portable_log(std::exp(x)), x, 1e-9);
  });
}

}  // namespace
}  // namespace smart_tests
