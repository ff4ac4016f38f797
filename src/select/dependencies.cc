#include "select/dependencies.h"

#include <algorithm>

#include "base/sorted.h"
#include "domain/path_index.h"

namespace smart_tests {

std::vector<std::pair<Rank, Rank>> dependency_ranks(const Plan& plan) {
  if (plan.dependencies.empty()) return {};
  PathIndex ranks;
  for (const Rank rank : plan.all()) ranks.add(plan.tests[rank].path, rank);
  std::vector<std::pair<Rank, Rank>> pairs;
  for (const auto& dependency : plan.dependencies) {
    const auto test = ranks.find(dependency.test);
    const auto needed = ranks.find(dependency.needs);
    if (test && needed) pairs.emplace_back(*test, *needed);
  }
  sort_unique(pairs);
  return pairs;
}

Ranks with_prerequisites(const Plan& plan, Ranks ranks) {
  const auto pairs = dependency_ranks(plan);
  if (pairs.empty()) return ranks;
  std::vector<bool> taken(plan.tests.size());
  for (const Rank rank : ranks) taken[rank] = true;
  for (std::size_t next = 0; next < ranks.size(); ++next) {
    for (const auto& [test, needed] : std::ranges::equal_range(pairs, ranks[next], {}, &std::pair<Rank, Rank>::first)) {
      if (!taken[needed]) ranks.push_back(needed);
      taken[needed] = true;
    }
  }
  sort_unique(ranks);
  return ranks;
}

}  // namespace smart_tests
