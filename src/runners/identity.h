#pragma once

#include "runners/profile.h"

// The ways in which profiles find the test that a report means.
namespace smart_tests {

// A file that a report names, as it is stored.
std::string stored_file(std::string_view name, RecordContext& context);

// The file attribute, or a file name in place of the class, suite or case; else "".
std::string named_file(const ReportedCase& reported, RecordContext& context);

// `file#class#testcase`, or `file#testsuite#testcase`. Parts that cannot be had are left out.
TestPath path_in_file(const std::string& file, const ReportedCase& reported);

// The same, with the file found by `named_file` or from a dotted class name.
TestPath path_by_file(const ReportedCase& reported, RecordContext& context);

}  // namespace smart_tests
