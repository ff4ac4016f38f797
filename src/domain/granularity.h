#pragma once

// Relates the results in reports, which are mostly single cases, to the tests that can be selected.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "domain/test_path.h"

namespace smart_tests {

// The level at which tests are selected, and so the level that results roll up to: files, classes or cases.
struct Granularity {
  std::size_t depth = 1;  // How many components the path of a selectable test has.
  // Sorted. The candidates of a mixed list that have fewer components, such as a whole file among single cases.
  std::vector<std::string> groups;

  // The selectable test that holds `result`.
  [[nodiscard]] TestPath test_of(const TestPath& result) const;
  bool operator==(const Granularity&) const = default;
};
DESCRIBE_FIELDS(Granularity, depth, groups);

std::size_t deepest(std::span<const TestPath> paths);

// Gives the candidates that have fewer than `depth` components and hold one of `results`. `candidates` must be sorted.
std::vector<std::string> groups_among(std::span<const TestPath> candidates, std::size_t depth,
                                      std::span<const TestPath> results);

// The shallowest of the sorted `candidates` that is `result` or holds it; null if there is none.
const TestPath* candidate_of(std::span<const TestPath> candidates, const TestPath& result);

}  // namespace smart_tests
