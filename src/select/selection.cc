#include "select/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/digest.h"
#include "base/sorted.h"
#include "base/text.h"
#include "select/confidence.h"

namespace smart_tests {
namespace {

Selection everything(const Plan& plan, Basis basis, std::string why) {
  return {.basis = basis, .explanation = std::move(why), .chosen = plan.all()};
}

// A test that does not fit is passed over, so that one long test does not leave the budget unused.
Selection within_budget(const Plan& plan, const Goal& goal) {
  const Micros total = plan.expected_time(plan.all());
  const Micros budget =
      goal.kind == Goal::Kind::time ? goal.time : std::llround(static_cast<double>(total) * goal.share);
  if (budget >= total) return everything(plan, Basis::goal, "");
  Selection selection;
  Micros spent = 0;
  std::size_t urgent_left_out = 0;
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    const bool fits = test.priority != Priority::hollow && spent + test.expected <= budget;
    if (fits || test.priority == Priority::required) {
      selection.chosen.push_back(rank);
      spent += test.expected;
    } else if (test.priority == Priority::urgent) {
      ++urgent_left_out;
    }
  }
  if (selection.chosen.empty()) {
    return {.explanation = "no test fits the budget, so the best one runs alone", .chosen = {0}};
  }
  if (spent > budget) selection.explanation = "the tests that are always selected exceed the budget";
  if (urgent_left_out > 0) {
    selection.explanation = fmt::format("the budget has no room for {} that {} new, changed or failing",
                                        counted(urgent_left_out, "test"), urgent_left_out == 1 ? "is" : "are");
  }
  return selection;
}

Selection for_confidence(const Plan& plan, const Policy& policy) {
  const double confidence = policy.goal.share;
  if (confidence >= 1) return everything(plan, Basis::goal, "only the whole suite gives certainty");
  if (!plan.run_all_trigger.empty()) {
    return everything(plan, Basis::run_all_path, plan.run_all_trigger + " changed, and it is a run_all path");
  }
  const auto cut = confidence_cut(plan.break_depths, confidence);
  if (!cut) {
    return fall_back(
        plan, policy,
        fmt::format("{} confidence needs {} with a new failure, and this suite has {}", format_percent(confidence),
                    counted(breaks_needed(confidence), "full run"), plan.break_depths.size()));
  }
  if (plan.learning_run && !policy.observation) {
    return everything(plan, Basis::learning_run,
                      "this commit was drawn to run in full, which keeps the confidence honest");
  }
  Selection selection{.explanation =
                          "calibrated on " + counted(plan.break_depths.size(), "full run") + " with a new failure"};
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    const bool within_cut = test.priority == Priority::normal && test.depth <= *cut;
    if (rank == 0 || test.priority < Priority::normal || within_cut) selection.chosen.push_back(rank);
  }
  return selection;
}

}  // namespace

Selection fall_back(const Plan& plan, const Policy& policy, std::string why) {
  if (policy.fallback != Fallback::random_sample) return everything(plan, Basis::untrained, std::move(why));
  // Drawn by the commit, so that workers and retries draw alike.
  const auto seed = stable_hash(plan.seed);
  Ranks drawn = plan.all();
  std::vector<std::pair<int, std::uint64_t>> lots;
  std::size_t required = 0;
  for (const auto& test : plan.tests) {
    const int group =
        test.priority == Priority::urgent ? static_cast<int>(Priority::normal) : static_cast<int>(test.priority);
    lots.emplace_back(group, stable_hash(test.path.text(), seed));
    if (test.priority == Priority::required) ++required;
  }
  std::ranges::stable_sort(drawn, {}, [&](Rank rank) { return lots[rank]; });
  const auto size = static_cast<std::size_t>(std::llround(static_cast<double>(drawn.size()) * policy.sample_share));
  drawn.resize(std::min(drawn.size(), std::max({std::size_t{1}, size, required})));
  sort_unique(drawn);
  return {.basis = Basis::random_sample, .explanation = std::move(why), .chosen = std::move(drawn)};
}

Selection select_tests(const Plan& plan, const Policy& policy) {
  if (policy.force_all) return everything(plan, Basis::forced, "SMART_TESTS_RUN_ALL is set");
  if (plan.tests.empty()) return {};
  if (policy.goal.kind == Goal::Kind::confidence) return for_confidence(plan, policy);
  if (!plan.has_history)
    return fall_back(plan, policy, "a budget needs a recorded run, and none of these tests has one");
  return within_budget(plan, policy.goal);
}

}  // namespace smart_tests
