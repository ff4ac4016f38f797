#pragma once

// Decides whether a run was a full run of its suite, and which tests the suite has now.

#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// How much of its suite a run covered.
struct RunScope {
  bool is_partial = false;  // A subset left a test out, or the verdict finds the run incomplete.
  bool full = false;        // The whole suite ran. If neither flag is set, the run was given only a part of the suite.
  std::vector<TestPath> files_without_tests;  // Candidates that ran and turned out to hold no tests.
};

// `history` must hold only the earlier builds.
//
// The run's verdict says whether every listed test ran. Only earlier full runs can tell whether that list was the whole
// suite or one shard's part of it. So the run must hold nearly all of their tests, except those that its change
// removed.
RunScope scope_of(const Run& run, const Build& build, const History& history);

// The suite's tests as last seen from this branch, sorted: those of its last full run, and those that the branch has
// reported since.
std::vector<TestPath> known_tests(const History& history, std::string_view line,
                                  const std::optional<std::string>& flavor);

}  // namespace smart_tests
