#pragma once

#include "runners/jvm_classes.h"
#include "runners/profile.h"

// What the profiles that select JVM classes share.
namespace smart_tests {

// It records `class#testcase`, with nested classes folded into the outer one. `list` and `format` are left to do.
Profile classes_profile(std::string name, std::string help);

TestPath class_path(std::string_view name);

// `a/b/C`.
std::string class_file_stem(const TestPath& test);

// The concrete classes below the arguments that are named like tests, or hold some.
std::vector<JvmClass> test_classes(const SubsetContext& context);

// A line for Surefire's includes or excludes file that matches the class and its nested ones, and no other.
std::string surefire_regex(const TestPath& test);

}  // namespace smart_tests
