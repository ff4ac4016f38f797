#pragma once

#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// How much of its suite a run covered.
struct Coverage {
  bool cut = false;              // A subset left a test out, or the verdict finds the run incomplete.
  bool full = false;             // It ran the whole suite.
  std::vector<TestPath> hollow;  // Candidates that ran and turned out to hold no tests.
};

// `history` is that of the earlier builds.
//
// The run's verdict says whether all that was listed ran. Whether that list was the whole suite, and not one shard's,
// only earlier full runs can tell: the run must hold nearly all of their tests, less those that its change removed.
Coverage coverage_of(const Run& run, const Build& build, const History& history);

// The suite as last seen from this branch, sorted: its last full run, and what the branch has reported since.
std::vector<TestPath> known_tests(const History& history, std::string_view line,
                                  const std::optional<std::string>& flavor);

}  // namespace smart_tests
