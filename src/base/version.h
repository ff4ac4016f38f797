#pragma once

// The version of this program.

#include <string_view>

namespace smart_tests {

std::string_view version();

}  // namespace smart_tests
