#pragma once

// Prints what `calibrate` has found, for `calibrate`, `inspect model` and `evaluate`.

#include <string>

#include "domain/rehearsal.h"

namespace smart_tests {

// A sentence about the faults, and a table of confidence against time.
std::string rehearsal_table(const RehearsalReport& report);

}  // namespace smart_tests
