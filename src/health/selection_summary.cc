#include "health/selection_summary.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "health/decisions.h"

namespace smart_tests {

SelectionSummary summary_of(const Subset& subset) {
  const Plan& plan = *subset.plan;
  const Selection& selection = subset.selection;
  SelectionSummary summary{.goal = plan.strategy,
                           .selected = selection.chosen.size(),
                           .total = plan.tests.size(),
                           .is_observed = subset.policy.observation};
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
  summary.remark = join(remarks, "; ");

  std::map<std::string, std::vector<TestPath>> by_reason;
  for (const Rank rank : plan.all_but(selection.chosen))
    by_reason[why_left_out(subset, rank)].push_back(plan.tests[rank].path);
  for (auto& [why, tests] : by_reason) summary.skips.push_back({.why = why, .tests = std::move(tests)});
  std::ranges::stable_sort(summary.skips, std::greater<>(),
                           [](const SelectionSummary::Skip& skip) { return skip.tests.size(); });
  return summary;
}

SelectionSummary summary_for_its_worker(const Subset& subset) {
  SelectionSummary summary = summary_of(subset);
  if (!subset.is_of_one_worker()) return summary;
  const std::string tests = counted(subset.handed.size(), "test");
  summary.remark += summary.remark.empty() ? "" : "; ";
  summary.remark +=
      subset.bin ? fmt::format("this session had bin {}/{}, with {}", subset.bin->number, subset.bin->count, tests)
                 : fmt::format("this session took {} from a queue", tests);
  return summary;
}

}  // namespace smart_tests
