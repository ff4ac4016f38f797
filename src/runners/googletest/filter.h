#pragma once

// The filter that GoogleTest's profile and driver share.

#include "runners/profile.h"

namespace smart_tests {

// Returns the value of --gtest_filter that selects these tests. It is defined in profile.cc.
std::string googletest_filter(Tests tests);

}  // namespace smart_tests
