#pragma once

// The evidence behind `--confidence`: for each past break, how deep its first new failure stood in the ranking that
// earlier builds gave. select/confidence.h turns these depths into a cut.
//
// Only full runs count. A subset shows only the failures that it caught, so learning from subsets makes every cut look
// sufficient. Only new failures count, because tests that are already red are always caught and would pad the figure.

#include <span>
#include <vector>

#include "predict/history.h"
#include "predict/model.h"

namespace smart_tests {

struct ScoredFailure {
  TestPath path;
  float depth = 0;
  float blind_depth = 0;
};

// Empty if there are no new failures, or no history that could have ranked them. `new_failures` is sorted.
std::vector<ScoredFailure> score_break(const Run& run, std::span<const TestPath> new_failures, const Build& build,
                                       const History& history, const Model& model);

// Once the run's tests are in the history.
void remember_break(History& history, FlavorIndex flavor, std::span<const ScoredFailure> failures);

// Oldest first. A ranking that lacks the change is worse, and must be cut by what such rankings achieved.
std::vector<float> break_depths(const History& history, bool change_known);

}  // namespace smart_tests
