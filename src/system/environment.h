#pragma once

// What the process can learn from its surroundings: environment variables, the machine's identity, the time and random
// numbers.

#include <cstdint>
#include <string>

#include "base/time.h"

namespace smart_tests {

// Empty when unset.
std::string environment(const char* name);

// Set to something other than "", "0", "false", "no" or "off".
bool environment_flag(const char* name);

// Identifies this machine and boot. Two processes get the same name only if they share a host name and a clock.
std::string machine_name();

Instant now();
// A reading of a clock that is never set, for measuring how long something takes.
Micros stopwatch();

std::uint64_t random_number();

}  // namespace smart_tests
