#pragma once

// Builds the regexes by which CTest selects tests.

#include "runners/profile.h"

namespace smart_tests {

// Returns regexes for -R that together match these tests. Each is small enough for CTest to compile, and is no longer
// than `longest_text` unless a single name is.
std::vector<std::string> ctest_regexes(Tests tests, std::size_t longest_text);

}  // namespace smart_tests
