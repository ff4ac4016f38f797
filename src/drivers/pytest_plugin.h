#pragma once

#include <string_view>

namespace smart_tests {

// The text of pytest_plugin.py.
std::string_view pytest_plugin();

}  // namespace smart_tests
