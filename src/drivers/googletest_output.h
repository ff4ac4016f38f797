#pragma once

#include <string>
#include <string_view>

namespace smart_tests {

// A raw JSON report of what a GoogleTest program has printed. The program writes its own report only at its end, so
// after a crash this is all that tells which tests ran, and which one was running.
std::string report_of_googletest_output(std::string_view output);

}  // namespace smart_tests
