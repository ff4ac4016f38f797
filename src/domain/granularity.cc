#include "domain/granularity.h"

#include <algorithm>

#include "base/sorted.h"

namespace smart_tests {

TestPath Granularity::test_of(const TestPath& result) const {
  for (std::size_t level = 1; level < depth && !groups.empty(); ++level) {
    if (sorted_contains(groups, result.prefix(level))) return result.ancestor(level);
  }
  return result.ancestor(depth);
}

std::size_t deepest(std::span<const TestPath> paths) {
  std::size_t depth = 1;
  for (const auto& path : paths) depth = std::max(depth, path.depth());
  return depth;
}

std::vector<std::string> groups_among(std::span<const TestPath> candidates, std::size_t depth,
                                      std::span<const TestPath> results) {
  std::vector<std::string> groups;
  for (const auto& result : results) {
    const TestPath* holder = candidate_of(candidates, result);
    if (holder != nullptr && *holder != result && holder->depth() < depth) groups.push_back(holder->text());
  }
  sort_unique(groups);
  return groups;
}

const TestPath* candidate_of(std::span<const TestPath> candidates, const TestPath& result) {
  for (std::size_t level = 1, levels = result.depth(); level <= levels; ++level) {
    const auto wanted = result.prefix(level);
    const auto found = std::ranges::lower_bound(candidates, wanted, std::less<>(), &TestPath::text);
    if (found != candidates.end() && found->text() == wanted) return &*found;
  }
  return nullptr;
}

}  // namespace smart_tests
