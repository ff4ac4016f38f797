#include "health/selection_story.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {

SelectionStory story_of(const Subset& subset) {
  const Plan& plan = *subset.plan;
  const Selection& selection = subset.selection;
  SelectionStory story{.goal = plan.strategy, .selected = selection.chosen.size(), .total = plan.tests.size()};
  if (!plan.narrowed || subset.policy.goal.stated)
    story.goal += (story.goal.empty() ? "" : ", ") + subset.policy.goal.describe();
  if (selection.basis != Basis::goal)
    story.fallback = (selection.basis == Basis::random_sample ? "a random sample ran: " : "every test was selected: ") +
                     selection.explanation;
  std::vector<std::string> remarks = plan.notes;
  if (selection.basis == Basis::goal && !selection.explanation.empty())
    remarks.insert(remarks.begin(), selection.explanation);
  if (subset.policy.observation)
    remarks.emplace_back("observation mode: every test ran, and the selection was only noted");
  if (subset.bin)
    remarks.push_back(fmt::format("this session had bin {}/{}, with {}", subset.bin->number, subset.bin->count,
                                  counted(subset.handed.size(), "test")));
  story.remark = join(remarks, "; ");

  std::map<std::string, std::vector<TestPath>> by_reason;
  const std::string below_the_cut = selection.basis == Basis::random_sample
                                        ? "not drawn for the sample"
                                        : "less likely to fail, for its time, than the goal calls for";
  for (const Rank rank : plan.all_but(selection.chosen)) {
    const RankedTest& test = plan.tests[rank];
    const std::string& own = test.priority == Priority::hollow ? "it holds no tests" : test.reason;
    by_reason[test.priority > Priority::normal ? own : below_the_cut].push_back(test.path);
  }
  for (auto& [why, tests] : by_reason) story.skips.push_back({.why = why, .tests = std::move(tests)});
  std::ranges::stable_sort(story.skips, std::greater<>(),
                           [](const SelectionStory::Skip& skip) { return skip.tests.size(); });
  return story;
}

}  // namespace smart_tests
