#pragma once

// Puts a report on rehearsals into words, for the commands and the dashboard. They always say that these are faults.

#include <string>

#include "domain/rehearsal.h"

namespace smart_tests {

// Such as "23 rehearsed faults broke a test, of 41 that were tried: …".
std::string describe_faults(const RehearsalReport& report);

// What the confidence rests on, such as "21 rehearsed faults".
std::string describe_basis(const RehearsalReport::Promise& promise);

// How the cut has done on real breaks, such as "caught 2 of 3, and widened".
std::string describe_real_breaks(const RehearsalReport::Promise& promise);

}  // namespace smart_tests
