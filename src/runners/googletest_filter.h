#pragma once

#include "runners/profile.h"

namespace smart_tests {

// The value of --gtest_filter for these tests. It is defined with the profile.
std::string googletest_filter(Tests tests);

}  // namespace smart_tests
