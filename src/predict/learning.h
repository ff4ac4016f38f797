#pragma once

#include <span>
#include <vector>

#include "predict/history.h"
#include "predict/model.h"

namespace smart_tests {

// What a run meant, given the builds before it.
struct RunFindings {
  bool full = false;
  std::vector<TestPath> new_failures;
};

// Takes the next build into the history. Each run is judged before any of them is learned, as they ran side by side.
// The store and `evaluate` both learn through this function, and through no other.
std::vector<RunFindings> learn_build(History& history, const Build& build, std::span<const Run> runs,
                                     const Altitude& altitude, const Model& model);

// Failures of tests that were not already red, either in their latest build or on this branch and flavor.
std::vector<TestPath> new_failures_of(const Run& run, const Build& build, const History& history);

}  // namespace smart_tests
