#pragma once

// Helpers for a profile's `identify`, which works out the test path of a case in a report.

#include "runners/profile.h"

namespace smart_tests {

// Turns a file name from a report into the path that is stored, which counts from the repository's root.
std::string stored_file(std::string_view name, RecordContext& context);

// Returns the stored path of a case's file, or "". It comes from the file attribute, or else from a class or suite name
// that is really a file name.
std::string named_file(const ReportedCase& reported, RecordContext& context);

// Builds the path `file#class#testcase`, or `file#testsuite#testcase` if the case has no class. Parts that are not
// known are left out.
TestPath path_in_file(const std::string& file, const ReportedCase& reported);

// Builds such a path after finding the file itself, with `named_file` or from a dotted class name.
TestPath path_by_file(const ReportedCase& reported, RecordContext& context);

}  // namespace smart_tests
