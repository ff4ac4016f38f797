#pragma once

#include "runners/profile.h"

namespace smart_tests {

// Regexes for -R that match these tests between them. Each is one that CTest can compile, and no longer than given.
std::vector<std::string> ctest_regexes(Tests tests, std::size_t longest_text);

}  // namespace smart_tests
