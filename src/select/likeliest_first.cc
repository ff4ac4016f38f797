#include "select/likeliest_first.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "base/sorted.h"
#include "domain/path_index.h"
#include "select/dependencies.h"

namespace smart_tests {
namespace {

// The first call of two gets this share of the work.
constexpr double k_first_part = 0.2;

// The tests of one file, class or package, or of several that depend on each other.
struct Group {
  Ranks ranks;
  double chance = 0;
  Micros time = 0;
  bool has_dependencies = false;
};

std::vector<Group> groups_in_order(const Plan& plan, std::span<const TestPath> tests) {
  const PathIndex wanted(tests);
  std::vector<bool> has_dependency(plan.tests.size());
  for (const auto& [test, needed] : dependency_ranks(plan)) has_dependency[test] = has_dependency[needed] = true;
  std::vector<Group> groups;
  std::unordered_map<std::string_view, std::size_t> numbers;
  PaidLoads paid(plan.loads);
  for (const Rank rank : plan.all()) {
    const RankedTest& test = plan.tests[rank];
    if (!wanted.contains(test.path)) continue;
    const auto [entry, is_new] = numbers.try_emplace(test.path.prefix(1), groups.size());
    Group& group = is_new ? groups.emplace_back() : groups[entry->second];
    group.ranks.push_back(rank);
    group.chance += test.probability;
    group.time += test.expected + paid.pay(test.load);
    group.has_dependencies |= has_dependency[rank];
  }
  Group dependent{.has_dependencies = true};
  for (const Group& group : groups) {
    if (!group.has_dependencies) continue;
    append(dependent.ranks, group.ranks);
    dependent.chance += group.chance;
    dependent.time += group.time;
  }
  std::erase_if(groups, [](const Group& group) { return group.has_dependencies; });
  if (!dependent.ranks.empty()) groups.push_back(std::move(dependent));
  std::ranges::stable_sort(groups, std::greater<>(),
                           [](const Group& group) { return group.chance / static_cast<double>(group.time + 1); });
  return groups;
}

}  // namespace

std::vector<TestPath> likeliest_first(const Plan& plan, std::span<const TestPath> tests) {
  std::vector<TestPath> order;
  for (const Group& group : groups_in_order(plan, tests)) {
    auto paths = plan.paths(group.ranks);
    sort_unique(paths);
    append(order, paths);
  }
  return order;
}

std::vector<TestPath> likeliest_part(const Plan& plan, std::span<const TestPath> tests) {
  const auto groups = groups_in_order(plan, tests);
  Micros total = 0;
  for (const Group& group : groups) total += group.time;
  const double budget = k_first_part * static_cast<double>(total);
  if (groups.size() < 2 || static_cast<double>(plan.speed.start) * plan.speed.parallelism > budget) return {};
  std::vector<TestPath> part;
  Micros spent = 0;
  for (const Group& group : std::span(groups).first(groups.size() - 1)) {
    spent += group.time;
    if (!part.empty() && static_cast<double>(spent) > budget) break;
    append(part, plan.paths(group.ranks));
  }
  sort_unique(part);
  return part;
}

}  // namespace smart_tests
