#pragma once

#include <string>
#include <string_view>

namespace smart_tests {

// A raw JSON report of what CTest has printed, or "" if it `has_report`. CTest writes its own report only at its end,
// so after a kill this is all that tells which tests ran, and which were running.
std::string report_of_ctest_output(std::string_view output, bool has_report);

}  // namespace smart_tests
