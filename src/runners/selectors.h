#pragma once

#include <map>

#include "runners/profile.h"

// The ways in which profiles print tests.
namespace smart_tests {

using Selector = std::function<std::string(const TestPath&)>;

// No test has this name.
constexpr const char* k_no_such_test = "smart-tests-none";

// Each distinct selector once. Throws Error for one that a list of lines could not carry.
std::string joined(Tests tests, std::string_view separator, const Selector& selector);
std::string one_per_line(Tests tests, const Selector& selector);

// As the user spells it, and never so that the runner could take it for an option.
std::string file_argument(const TestPath& test, const SubsetContext& context);

// It has no space left in it, so `$(cat subset.txt)` keeps it whole.
std::string regex_for(std::string_view text);
// Without a backslash, which some runners take for a folder's end.
std::string glob_for(std::string_view text);

// The candidates that are not among `tests`.
std::vector<TestPath> others_than(Tests tests, const SubsetContext& context);

// For runners that take an argument as a part of a path: for each of `tests` whose name would also match some of
// `others`, those.
std::map<TestPath, std::vector<TestPath>> lookalikes(Tests tests, Tests others, const SubsetContext& context);

// For runners whose arguments are regexes on the whole path: the file's name where that is exact, else a regex.
std::string files_as_regexes(Tests tests, const SubsetContext& context);

}  // namespace smart_tests
