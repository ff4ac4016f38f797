#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/test_path.h"

namespace smart_tests {

// The level at which tests are selected, and so the level that results roll up to: files, classes or cases.
struct Altitude {
  std::size_t depth = 1;
  // Sorted. Shallower candidates in a mixed list, such as a whole file among single cases.
  std::vector<std::string> groups;

  // The text of the selectable test that holds `result`.
  [[nodiscard]] std::string_view test_of(const TestPath& result) const;

  bool operator==(const Altitude&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.depth, self.groups); }
};

std::size_t deepest(std::span<const TestPath> paths);

// Those of `candidates` that lie above `depth` and have one of `results` below them. The first must be sorted.
std::vector<std::string> groups_among(std::span<const TestPath> candidates, std::size_t depth,
                                      std::span<const TestPath> results);

// The shallowest of the sorted `candidates` that is `result` or holds it; null if there is none.
const TestPath* candidate_of(std::span<const TestPath> candidates, const TestPath& result);

}  // namespace smart_tests
