#pragma once

#include <cstdint>
#include <string>

#include "base/time.h"

namespace smart_tests {

// Empty when unset.
std::string environment(const char* name);

// Set to something other than "", "0", "false", "no" or "off".
bool environment_flag(const char* name);

// Equal for processes that share a host name and a clock, and for no others.
std::string machine_name();

Instant now();

std::uint64_t random_number();

}  // namespace smart_tests
