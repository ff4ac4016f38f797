#pragma once

// Recovers results from what a GoogleTest program prints. The program writes its own report only at its end, so after a
// crash its output is all that tells which tests ran, and which one was running.

#include <string>
#include <string_view>

namespace smart_tests {

// Returns a raw JSON report. If the program has written its own, this one holds only the failures of suites and
// environments, which older versions leave out, and is "" if there are none.
std::string report_of_googletest_output(std::string_view output, bool has_report);

}  // namespace smart_tests
