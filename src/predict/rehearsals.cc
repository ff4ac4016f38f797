#include "predict/rehearsals.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/fault_ranking.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_tests_in_a_sketch = 128;
// A calibration has run out after this time, or when this share of the tests is newer than it.
constexpr Instant k_lifetime = 180 * k_day;
constexpr double k_most_new_tests = 0.7;

// How much lower than a fault's own lift a real break's is taken to be, for each kind. docs/benchmarks.md shows how the
// kinds compare with real breaks.
constexpr std::array<double, k_fault_kinds> k_margins{0.5, 1, 1, 3};
constexpr double k_margin_of_old_age = 0.5;

constexpr std::size_t k_most_faults = 150;
// The cut has the first call on the faults, until they are enough for 95%.
constexpr std::size_t k_kept_for_the_cut = 20;
constexpr std::size_t k_fewest_for_powers = 8;

double share_of_new_tests(const SuiteSketch& then, const SuiteSketch& today) {
  const bool is_sample = then.tests.size() >= k_tests_in_a_sketch;
  double compared = 0;
  double known = 0;
  for (const auto test : today.tests) {
    if (is_sample && test > then.tests.back()) break;
    ++compared;
    if (sorted_contains(then.tests, test)) ++known;
  }
  return compared > 0 ? 1 - (known / compared) : 1;
}

}  // namespace

SuiteSketch sketch_of(std::span<const TestPath> tests, Instant time) {
  SuiteSketch sketch{.time = time};
  for (const auto& test : tests) sketch.tests.push_back(static_cast<std::uint32_t>(stable_hash(test.stable_part())));
  sort_unique(sketch.tests);
  sketch.tests.resize(std::min(sketch.tests.size(), k_tests_in_a_sketch));
  return sketch;
}

void add_costs(const Plan& plan, SuiteSketch& sketch) {
  sketch.work = plan.expected_time(plan.all());
  sketch.start = plan.speed.start;
  sketch.full_run = plan.expected_elapsed(plan.all());
}

double age_of(const Calibration& calibration, const SuiteSketch& today) {
  const SuiteSketch& then = calibration.sketch;
  // Whole days keep the scores the same from one build to the next.
  const Instant days = (today.time - then.time) / k_day;
  return std::max(static_cast<double>(days) * k_day / k_lifetime, share_of_new_tests(then, today) / k_most_new_tests);
}

Rehearsals::Rehearsals(std::span<const Calibration> calibrations, const SuiteSketch& today, bool is_traced) {
  std::set<std::string_view> seen;
  for (const auto& calibration : calibrations | std::views::reverse) {
    const double age = age_of(calibration, today);
    if (age >= 1) continue;
    for (const auto& fault : calibration.faults) {
      const FaultRanking& ranking = is_traced ? fault.traced : fault.untraced;
      // Two faults from one commit would be much the same fault, counted twice.
      if (!ranking.failures.empty() && for_the_cut_.size() < k_most_faults &&
          seen.insert(fault.kind == FaultKind::mutation ? fault.id : fault.commit).second)
        for_the_cut_.push_back({.fault = &fault, .ranking = &ranking, .age = age});
    }
  }
  set_some_aside_for_powers();
}

// Only the hardest kind is fitted to, since the others would overrate the evidence. The faults are drawn by lot.
void Rehearsals::set_some_aside_for_powers() {
  const auto is_hard = [](const Rehearsed& each) { return each.fault->kind == FaultKind::without_tests; };
  const auto hard = static_cast<std::size_t>(std::ranges::count_if(for_the_cut_, is_hard));
  if (hard < k_kept_for_the_cut + k_fewest_for_powers) return;
  std::ranges::stable_sort(
      for_the_cut_, {}, [&](const Rehearsed& each) { return std::pair(!is_hard(each), stable_hash(each.fault->id)); });
  const auto end = for_the_cut_.begin() + static_cast<std::ptrdiff_t>(std::min(hard - k_kept_for_the_cut, hard / 3));
  for_powers_.assign(for_the_cut_.begin(), end);
  for_the_cut_.erase(for_the_cut_.begin(), end);
  std::vector<const FaultRanking*> rankings;
  std::ranges::transform(for_powers_, std::back_inserter(rankings), &Rehearsed::ranking);
  powers_ = fit_powers(rankings);
}

std::vector<RehearsedBreak> Rehearsals::breaks(Micros work) const {
  std::vector<RehearsedBreak> breaks;
  for (const auto& [fault, ranking, age] : for_the_cut_) {
    const double margin = k_margins.at(static_cast<std::size_t>(fault->kind)) + (age * k_margin_of_old_age);
    breaks.push_back(
        {.score = static_cast<float>(score_at(best_lift(*ranking, powers_) - margin, work)), .kind = fault->kind});
  }
  return breaks;
}

}  // namespace smart_tests
