#pragma once

#include <string>
#include <string_view>

namespace smart_tests {

// A raw JSON report of what a GoogleTest program has printed. The program writes its own report only at its end, so
// after a crash this is all that tells which tests ran, and which one was running. If it `has_report`, this gives only
// the failures of suites and environments, which older versions leave out of that, or "".
std::string report_of_googletest_output(std::string_view output, bool has_report);

}  // namespace smart_tests
