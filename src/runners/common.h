#pragma once

// What several profiles share.

#include <functional>
#include <optional>

#include "runners/profile.h"

namespace smart_tests {

// The list of candidates on standard input.
std::string read_piped_list();

// Calls `take` with each line that is not blank, trimmed. An Error from it gets `name` and the line's number.
void for_each_line(std::string_view text, std::string_view name, const std::function<void(std::string_view)>& take);

// Throws Error for a selector that a list of lines could not carry.
std::string one_per_line(std::span<const TestPath> tests, const std::function<std::string(const TestPath&)>& selector);

// A file that a report names, as it is stored.
std::string stored_file(std::string_view name, RecordContext& context);

// `file#class#testcase`, with the file found from whatever the report has: a file attribute, a dotted class name, or a
// file name in place of a class or suite. Parts that cannot be had are left out.
TestPath path_by_file(const ReportedCase& reported, RecordContext& context);

}  // namespace smart_tests
