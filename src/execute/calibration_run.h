#pragma once

// The main loop of `calibrate`: which faults to rehearse, for how long, and recording what they show.

#include <optional>
#include <string>

#include "execute/context.h"

namespace smart_tests {

struct CalibrationOrder {
  std::string suite;
  std::optional<Micros> time;
  std::optional<FaultKind> only_kind;
};

// Records each fault as soon as it has been rehearsed, and returns early at a signal. Throws Error if the tests do not
// run in the scratch copy, or do not see its code.
void calibrate(Context& context, const CalibrationOrder& order);

}  // namespace smart_tests
