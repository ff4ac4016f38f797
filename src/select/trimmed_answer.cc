#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/sorted.h"
#include "domain/path_index.h"
#include "select/answer.h"

namespace smart_tests {
namespace {

// Gives the position in `kept` of each of the `ranks` that it contains. Both lists must be sorted.
Ranks renumbered(std::span<const Rank> ranks, const Ranks& kept) {
  Ranks positions;
  auto next = ranks.begin();
  for (Rank position = 0; position < kept.size(); ++position) {
    next = std::find_if(next, ranks.end(), [&](Rank rank) { return rank >= kept[position]; });
    if (next != ranks.end() && *next == kept[position]) positions.push_back(position);
  }
  return positions;
}

// Copies a load and those around it to `kept`, unless `numbers` has its new number already. Returns that number.
LoadNumber keep_load(LoadNumber load, std::span<const SharedLoad> all, std::vector<LoadNumber>& numbers,
                     std::vector<SharedLoad>& kept) {
  std::vector<LoadNumber> lacking;
  for (LoadNumber each = load; each != 0 && numbers[each - 1] == 0; each = all[each - 1].outer) lacking.push_back(each);
  const auto renumber = [&](LoadNumber old) { return old == 0 ? 0 : numbers[old - 1]; };
  for (const LoadNumber each : lacking | std::views::reverse) {
    kept.push_back({.time = all[each - 1].time, .outer = renumber(all[each - 1].outer)});
    numbers[each - 1] = static_cast<LoadNumber>(kept.size());
  }
  return renumber(load);
}

}  // namespace

TestTotals totals_of(const Plan& plan, std::span<const Rank> ranks) {
  const auto is_new = [&](Rank rank) { return plan.tests[rank].is_new; };
  return {.tests = ranks.size(),
          .new_tests = static_cast<std::size_t>(std::ranges::count_if(ranks, is_new)),
          .expected = plan.expected_time(ranks),
          .elapsed = plan.expected_elapsed(ranks)};
}

PlanTotals SubsetAnswer::totals() const {
  if (before_trimming) return *before_trimming;
  const Plan& plan = *subset.plan;
  return {.selected = totals_of(plan, subset.selection.chosen), .all = totals_of(plan, plan.all())};
}

Micros time_left_to_others(const Plan& plan, std::span<const FilePart> parts) {
  Micros time = 0;
  for (const auto& part : parts) {
    const auto test = std::ranges::find(plan.tests, TestPath::of_file(part.file), &RankedTest::path);
    if (test != plan.tests.end()) time += test->expected - part.time;
  }
  return time;
}

TestTotals SubsetAnswer::own_totals() const {
  TestTotals totals = totals_of(*subset.plan, subset.handed);
  const Micros less = time_left_to_others(*subset.plan, parts);
  totals.expected -= less;
  totals.elapsed -= std::llround(static_cast<double>(less) / subset.plan->speed.parallelism);
  return totals;
}

SubsetAnswer trimmed(SubsetAnswer answer, AnswerDetail wanted) {
  if (wanted == AnswerDetail::whole_plan) return answer;
  Subset& subset = answer.subset;
  answer.before_trimming = answer.totals();
  if (wanted != AnswerDetail::handed_and_rest) answer.rest.clear();
  Ranks kept;
  if (wanted != AnswerDetail::no_tests) std::ranges::set_union(subset.handed, answer.rest, std::back_inserter(kept));

  auto plan = std::make_shared<Plan>(subset.plan->without_tests());
  plan->slow_files.clear();
  plan->tests.reserve(kept.size());
  std::vector<LoadNumber> numbers(subset.plan->loads.size());
  for (const Rank rank : kept) {
    const RankedTest& test = subset.plan->tests[rank];
    plan->tests.push_back({.path = test.path,
                           .priority = test.priority,
                           .is_new = test.is_new,
                           .has_results = test.has_results,
                           .expected = test.expected,
                           .load = keep_load(test.load, subset.plan->loads, numbers, plan->loads)});
  }
  subset.plan = std::move(plan);
  subset.selection.chosen = renumbered(subset.selection.chosen, kept);
  subset.handed = renumbered(subset.handed, kept);
  answer.rest = renumbered(answer.rest, kept);
  return answer;
}

void add_other_candidates(SubsetAnswer& answer, std::span<const TestPath> candidates) {
  auto plan = std::make_shared<Plan>(*answer.subset.plan);
  PathIndex known;
  for (const auto& test : plan->tests) known.add(test.path);
  for (const auto& path : candidates) {
    if (known.add(path)) plan->tests.push_back({.path = path});
  }
  answer.subset.plan = std::move(plan);
}

}  // namespace smart_tests
