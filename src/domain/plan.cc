#include "domain/plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "base/error.h"

namespace smart_tests {

const Ranks& SharedRanks::list() const {
  static const Ranks k_none;
  return ranks_ ? *ranks_ : k_none;
}

Plan Plan::without_tests() const {
  Plan copy;
  for_each_field<Plan>([&](auto field) { copy.*field.pointer = this->*field.pointer; });
  return copy;
}

Ranks Plan::all() const {
  Ranks ranks(tests.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

Ranks Plan::all_but(std::span<const Rank> sorted_ranks) const {
  Ranks others;
  others.reserve(tests.size() - std::min(tests.size(), sorted_ranks.size()));
  std::ranges::set_difference(std::views::iota(Rank{0}, static_cast<Rank>(tests.size())), sorted_ranks,
                              std::back_inserter(others));
  return others;
}

Micros Plan::expected_time(std::span<const Rank> ranks) const {
  Micros total = 0;
  PaidLoads paid(loads);
  for (const Rank rank : ranks) total += tests[rank].expected + paid.pay(tests[rank].load);
  return total;
}

Micros Plan::expected_elapsed(std::span<const Rank> ranks) const {
  if (ranks.empty()) return 0;
  // A parallel runner cannot be quicker than its longest test.
  Micros longest = 0;
  for (const Rank rank : ranks) longest = std::max(longest, tests[rank].expected);
  const Micros shared = std::llround(static_cast<double>(expected_time(ranks)) / speed.parallelism);
  return speed.start + std::max(longest, shared);
}

float Plan::traced_score(Rank rank) const {
  return tests[rank].score + (tests[rank].is_unaffected && unaccounted.empty() ? k_unaffected_penalty : 0);
}

void Plan::check_costs() const {
  bool is_sound = speed.parallelism >= 1;
  for (std::size_t n = 0; n < loads.size(); ++n) is_sound &= loads[n].outer <= n;
  for (const auto& test : tests) is_sound &= test.load <= loads.size();
  if (!is_sound) throw Error("the costs of plan {} do not fit its tests", uid);
}

std::vector<TestPath> Plan::paths(std::span<const Rank> ranks) const {
  std::vector<TestPath> named;
  named.reserve(ranks.size());
  for (const Rank rank : ranks) named.push_back(tests[rank].path);
  return named;
}

std::string Subset::goal_text() const {
  return plan->only_matches && !policy.goal.stated ? "the whole match" : policy.goal.describe();
}

}  // namespace smart_tests
