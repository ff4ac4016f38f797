#pragma once

// What the profiles that select JVM classes share.

#include "runners/jvm/classes.h"
#include "runners/profile.h"

namespace smart_tests {

// Returns a profile that records results as `class#testcase`, with nested classes folded into the outer one. The caller
// must set `list` and `format`.
Profile classes_profile(std::string name, std::string help);

TestPath class_path(std::string_view name);

// Returns the path of a class's file without the extension: `a/b/C` for `a.b.C`.
std::string class_file_stem(const TestPath& test);

// Returns the concrete classes below the command's source roots that are named like tests or contain tests.
std::vector<JvmClass> test_classes(const SubsetContext& context);

// A line for Surefire's includes or excludes file that matches the class and its nested ones, and no other.
std::string surefire_regex(const TestPath& test);

}  // namespace smart_tests
