#pragma once

// The reports on a session and on a build, in JSON. Their lists are whole.

#include <string>

#include "service/calls/health.h"

namespace smart_tests {

// `link` may be empty.
std::string json_of(const SessionReport& report, const std::string& link);
std::string json_of(const BuildReport& report, const std::string& link);

}  // namespace smart_tests
