#include "health/decisions.h"

#include <algorithm>

#include "base/error.h"
#include "base/sorted.h"
#include "domain/test_patterns.h"

namespace smart_tests {
namespace {

std::string why_added(const Subset& subset, Rank rank) {
  const Plan& plan = *subset.plan;
  auto chosen = plan.paths(subset.selection.chosen);
  sort_unique(chosen);
  for (const auto& [test, needs] : plan.dependencies) {
    if (needs == plan.tests[rank].path && sorted_contains(chosen, test))
      return runner_spelling(test) + " is selected, and depends on it";
  }
  return subset.is_of_one_worker() ? "it was added so that no worker is without tests"
                                   : "a selected test depends on it";
}

std::string with_remark(std::string text, const Selection& selection) {
  return selection.explanation.empty() ? text : fmt::format("{} ({})", text, selection.explanation);
}

std::string why_within_goal(const Subset& subset, const RankedTest& test) {
  const Selection& selection = subset.selection;
  const Goal& goal = subset.policy.goal;
  if (goal.kind == Goal::Kind::target || goal.kind == Goal::Kind::time) {
    return with_remark(fmt::format("it fits the budget of {}{}", goal.describe(),
                                   test.priority == Priority::urgent ? ", where its kind goes first" : ""),
                       selection);
  }
  if (test.priority == Priority::urgent)
    return fmt::format("tests that are new, edited, failing or asked for are always selected under {}",
                       goal.describe());
  if (goal.kind == Goal::Kind::similarity)
    return with_remark(fmt::format("its relevance to the change is {:.2f}, under {}", test.relevance, goal.describe()),
                       selection);
  if (test.is_unaffected && selection.chosen.size() == 1)
    return "the change reaches no test, so the best one runs alone";
  if (selection.basis == Basis::traces) return with_remark("the change can affect it", selection);
  return with_remark("it is within the cut for " + goal.describe(), selection);
}

}  // namespace

std::string why_left_out(const Subset& subset, Rank rank) {
  const RankedTest& test = subset.plan->tests[rank];
  const Selection& selection = subset.selection;
  const Goal& goal = subset.policy.goal;
  if (test.priority == Priority::no_tests) return "it holds no tests";
  if (test.priority > Priority::normal) return test.reason.value();
  if (selection.basis == Basis::random_sample) return "not drawn for the sample";
  if (goal.kind == Goal::Kind::similarity) return "less relevant to the change than " + goal.describe() + " calls for";
  if (goal.kind == Goal::Kind::confidence) {
    return test.is_unaffected ? "its trace does not lead to the change"
                              : "less likely to fail, for its time, than the cut for " + goal.describe();
  }
  const bool is_passed_over = !selection.chosen.empty() && rank < selection.chosen.list().back();
  return is_passed_over ? "too long for what was left of the budget of " + goal.describe()
                        : "tests that are likelier to fail, for their time, filled the budget of " + goal.describe();
}

std::string why_taken(const Subset& subset, Rank rank, bool is_for_the_goal) {
  const Plan& plan = *subset.plan;
  const RankedTest& test = plan.tests[rank];
  const Selection& selection = subset.selection;
  if (!is_for_the_goal) return why_added(subset, rank);
  if (test.priority == Priority::required) return "it is always selected: " + test.reason.value();
  if (selection.basis == Basis::random_sample) return with_remark("it was drawn for a random sample", selection);
  if (!is_selective(selection.basis)) return "every test was selected: " + selection.explanation;
  if (plan.only_matches && !subset.policy.goal.stated) return "it matches the strategy " + plan.strategy;
  if (subset.policy.goal.is_everything()) return "no goal was given, so every test was selected";
  return why_within_goal(subset, test);
}

std::string_view basis_label(Basis basis) {
  constexpr std::array k_labels{"", "forced full run", "run_all path", "learning run", "fallback", "random sample", "",
                                ""};
  return k_labels.at(static_cast<std::size_t>(basis));
}

}  // namespace smart_tests
