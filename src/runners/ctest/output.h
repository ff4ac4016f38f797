#pragma once

// Recovers results from what CTest prints. CTest writes its own report only at its end, so after a kill its output is
// all that tells which tests ran, and which were running.

#include <string>
#include <string_view>

namespace smart_tests {

// Returns a raw JSON report, or "" if CTest has written its own.
std::string report_of_ctest_output(std::string_view output, bool has_report);

}  // namespace smart_tests
