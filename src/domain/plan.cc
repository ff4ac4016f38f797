#include "domain/plan.h"

#include <algorithm>
#include <numeric>
#include <ranges>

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
  return plan->only_matches && !policy.goal.stated ? "the whole match" : policy.goal.describe();
}

}  // namespace smart_tests
