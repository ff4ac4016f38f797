#include "domain/plan.h"

#include <algorithm>
#include <numeric>

namespace smart_tests {

Ranks Plan::all() const {
  Ranks ranks(tests.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

Ranks Plan::all_but(std::span<const Rank> sorted_ranks) const {
  Ranks others;
  std::ranges::set_difference(all(), sorted_ranks, std::back_inserter(others));
  return others;
}

Micros Plan::expected_time(std::span<const Rank> ranks) const {
  Micros total = 0;
  for (const Rank rank : ranks) total += tests[rank].expected;
  return total;
}

std::vector<TestPath> Plan::paths(std::span<const Rank> ranks) const {
  std::vector<TestPath> named;
  named.reserve(ranks.size());
  for (const Rank rank : ranks) named.push_back(tests[rank].path);
  return named;
}

std::string Subset::goal_text() const {
  return plan->narrowed && !policy.goal.stated ? "the whole match" : policy.goal.describe();
}

}  // namespace smart_tests
