#include "health/selection_summary.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

namespace {

std::string why_left_out(Basis basis) {
  if (basis == Basis::random_sample) return "not drawn for the sample";
  if (basis == Basis::traces) return "its trace does not lead to the change";
  return "less likely to fail, for its time, than the goal calls for";
}

}  // namespace

SelectionSummary summary_of(const Subset& subset) {
  const Plan& plan = *subset.plan;
  const Selection& selection = subset.selection;
  SelectionSummary summary{.goal = plan.strategy, .selected = selection.chosen.size(), .total = plan.tests.size()};
  if (!plan.only_matches || subset.policy.goal.stated)
    summary.goal += (summary.goal.empty() ? "" : ", ") + subset.policy.goal.describe();
  if (!is_selective(selection.basis))
    summary.fallback =
        (selection.basis == Basis::random_sample ? "a random sample ran: " : "every test was selected: ") +
        selection.explanation;
  std::vector<std::string> remarks = plan.notes;
  if (is_selective(selection.basis) && !selection.explanation.empty())
    remarks.insert(remarks.begin(), selection.explanation);
  if (subset.policy.observation)
    remarks.emplace_back("observation mode: every test ran, and the selection was only noted");
  if (subset.bin)
    remarks.push_back(fmt::format("this session had bin {}/{}, with {}", subset.bin->number, subset.bin->count,
                                  counted(subset.handed.size(), "test")));
  if (!subset.queue.empty())
    remarks.push_back(fmt::format("this session took {} from a queue", counted(subset.handed.size(), "test")));
  summary.remark = join(remarks, "; ");

  std::map<std::string, std::vector<TestPath>> by_reason;
  const std::string below_the_cut = why_left_out(selection.basis);
  for (const Rank rank : plan.all_but(selection.chosen)) {
    const RankedTest& test = plan.tests[rank];
    const std::string& own = test.priority == Priority::no_tests ? "it holds no tests" : test.reason.value();
    by_reason[test.priority > Priority::normal ? own : below_the_cut].push_back(test.path);
  }
  for (auto& [why, tests] : by_reason) summary.skips.push_back({.why = why, .tests = std::move(tests)});
  std::ranges::stable_sort(summary.skips, std::greater<>(),
                           [](const SelectionSummary::Skip& skip) { return skip.tests.size(); });
  return summary;
}

}  // namespace smart_tests
