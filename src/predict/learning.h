#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// What a run meant, given the builds before it.
struct RunFindings {
  bool full = false;
  std::vector<TestPath> new_failures;
  // The failures that its change caused, outside quarantine. The confidence is calibrated on these, and observation
  // counts the same ones. Sorted.
  std::vector<TestPath> broken;
  std::optional<Lesson> lesson;
};

struct Learner {
  Altitude altitude;
  const Forest* prior = nullptr;  // Null to only keep the record, without calibrating or drawing lessons.
};

// Takes the next build into the history. Each run is judged before any of them is learned, as they ran side by side.
// The store, `evaluate` and `train` all learn through this function, and through no other.
std::vector<RunFindings> learn_build(History& history, const Build& build, std::span<const Run> runs,
                                     const Learner& learner);

}  // namespace smart_tests
