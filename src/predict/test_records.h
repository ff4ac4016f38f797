#pragma once

// Keeps each test's own record in the history: its runs, failures and durations, and the branches where it is red.

#include <vector>

#include "predict/run_scope.h"

namespace smart_tests {

// The tests that a run turned red by failing, and green by passing.
struct RedAndGreen {
  std::vector<TestIndex> red;
  std::vector<TestIndex> green;
};

// Adds a run's results to the records. It leaves `TestStats::red` to the caller, which sees all runs of the build.
RedAndGreen record_run(History& history, const Build& build, const Run& run, const RunScope& scope);

}  // namespace smart_tests
