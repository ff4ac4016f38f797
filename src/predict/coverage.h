#pragma once

#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// How much of its suite a run covered.
struct Coverage {
  bool cut = false;              // A subset left out something that then did not run.
  bool full = false;             // It ran the whole suite.
  std::vector<TestPath> hollow;  // Candidates that ran and turned out to hold no tests.
};

// `history` is that of the earlier builds.
//
// Where `subset` was called, its candidates say what the whole suite is. Elsewhere only earlier full runs can, so the
// run must hold nearly all of their tests, less those that its change removed.
Coverage coverage_of(const Run& run, const Build& build, const History& history, const Altitude& altitude);

// The suite as last seen from this branch, sorted: its last full run, and what the branch has reported since.
std::vector<TestPath> known_tests(const History& history, std::string_view line,
                                  const std::optional<std::string>& flavor);

}  // namespace smart_tests
