#include "select/answer.h"

#include <fmt/core.h>

#include "base/sorted.h"
#include "base/text.h"
#include "select/dependencies.h"
#include "select/file_cuts.h"

namespace smart_tests {

SubsetAnswer hand_out(Subset subset, const std::optional<Split>& split) {
  SubsetAnswer answer{.subset = std::move(subset)};
  const Plan& plan = *answer.subset.plan;
  Ranks chosen = answer.subset.selection.chosen.list();
  const bool observation = answer.subset.policy.observation;
  // Observation mode runs every test that the pipeline would run without selection.
  Ranks unselected = plan.all();
  std::erase_if(unselected, [&](Rank rank) {
    return plan.tests[rank].priority == Priority::excluded && !sorted_contains(chosen, rank);
  });
  unselected = with_prerequisites(plan, std::move(unselected));
  answer.notes = plan.notes;
  const std::size_t selected = chosen.size();
  chosen = with_prerequisites(plan, std::move(chosen));
  if (chosen.size() > selected)
    answer.notes.push_back(
        fmt::format("added {} that selected tests depend on", counted(chosen.size() - selected, "test")));
  if (!split) {
    answer.subset.handed = observation ? unselected : chosen;
    if (!observation) answer.rest = plan.all_but(chosen);
    answer.subset.selection.chosen = std::move(chosen);
    return answer;
  }

  const Binner binner(plan, *split);
  const std::size_t for_the_goal = chosen.size();
  if (!observation) chosen = with_prerequisites(plan, binner.fill_empty_bins(std::move(chosen)));
  answer.subset.bin = split->bin;
  const Ranks& divided = observation ? unselected : chosen;
  auto [ranks, parts] = binner.part_of(divided);
  answer.subset.handed = std::move(ranks);
  answer.parts = std::move(parts);
  if (!observation) answer.rest = binner.part_of(plan.all_but(chosen)).ranks;
  for (const auto& part : answer.parts) {
    answer.notes.push_back(fmt::format("{} is longer than a bin, so this one takes {} of its {} parts", part.file,
                                       part.numbers.size(), part.count));
  }
  if (split->bin.count > 1 && split->division == Division::by_time) {
    const TimeFloor floor = floor_of(plan, divided, binner.leaders(), binner.whole_files(divided));
    if (auto why = floor.why_not_more_than(split->bin.count); !why.empty()) answer.notes.push_back(std::move(why));
  }

  if (chosen.size() > for_the_goal) {
    answer.notes.push_back(
        fmt::format("added {} so that no bin is empty", counted(chosen.size() - for_the_goal, "test")));
  }
  answer.subset.selection.chosen = std::move(chosen);
  if (split->division == Division::by_name) {
    answer.notes.emplace_back(
        "bins are divided by test name, not by time, because each worker may have its own store or remainder; for even "
        "bins, give the workers one store and --input-snapshot-id");
  }
  if (!binner.unmatched().empty()) {
    answer.notes.push_back(fmt::format("--same-bin: no candidate for {}, such as {}",
                                       counted(binner.unmatched().size(), "line"),
                                       binner.unmatched().front().display()));
  }
  return answer;
}

}  // namespace smart_tests
