#pragma once

// The entry point of learning: it adds one build's results to a suite's history.

#include <cstdint>
#include <span>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// What a run showed, given the builds before it.
struct RunFindings {
  bool full = false;
  std::vector<TestPath> new_failures;
  // The tests that the run's change broke, outside quarantine, sorted. The confidence is calibrated on these failures,
  // and observation counts the same ones.
  std::vector<TestPath> broken;
  std::optional<TrainingRun> training_run;
};

struct Learner {
  Granularity granularity;
  // If null, only the tests' records are kept: nothing is calibrated or sampled for training.
  const Forest* prior = nullptr;
};

// Adds the next build to the history. All of its runs are judged before any is learned, since they ran side by side.
// The store, `evaluate` and `train` all learn through this function, and through no other.
std::vector<RunFindings> learn_build(History& history, const Build& build, std::span<const Run> runs,
                                     const Learner& learner);

}  // namespace smart_tests
