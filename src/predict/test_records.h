#pragma once

// Keeps each test's own record: its runs, failures and durations, and where it is red.

#include <vector>

#include "predict/coverage.h"

namespace smart_tests {

struct Colours {
  std::vector<TestIndex> red;
  std::vector<TestIndex> green;
};

// Leaves `TestStats::red` to the caller, which has all runs of the build.
Colours record_run(History& history, const Build& build, const Run& run, const Coverage& coverage);

}  // namespace smart_tests
