#pragma once

// Helpers for a profile's `format`, which prints tests as the runner's arguments. A selector is the text that names one
// test to the runner.

#include <map>

#include "runners/profile.h"

namespace smart_tests {

using Selector = std::function<std::string(const TestPath&)>;

// A name that no test has. Selecting it makes a runner run nothing.
constexpr const char* k_no_such_test = "smart-tests-none";

// Joins the selectors of the tests, without repeats. Throws Error for a selector that is empty or has a line break.
std::string joined(Tests tests, std::string_view separator, const Selector& selector);
std::string one_per_line(Tests tests, const Selector& selector);

// Returns the test's file as the user spells it, with `./` in front if the runner could take it for an option.
std::string file_argument(const TestPath& test, const SubsetContext& context);

// Escapes text for a regex. Spaces are escaped too, so that `$(cat subset.txt)` keeps the regex in one word.
std::string regex_for(std::string_view text);
// Escapes text for a glob. It adds no backslash, which some runners take for a path separator.
std::string glob_for(std::string_view text);

// The candidates that are not among `tests`.
std::vector<TestPath> others_than(Tests tests, const SubsetContext& context);

// Some runners select every file whose path contains an argument. This maps each of `tests` to the `others` that its
// name would select too. Tests with no such match are left out.
std::map<TestPath, std::vector<TestPath>> lookalikes(Tests tests, Tests others, const SubsetContext& context);

// Prints files for a runner that takes each argument as a regex on the whole path. A file gets its plain name if that
// matches no other candidate, and a regex otherwise.
std::string files_as_regexes(Tests tests, const SubsetContext& context);

}  // namespace smart_tests
