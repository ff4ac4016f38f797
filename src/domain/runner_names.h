#pragma once

// Converts the test names of pytest and .NET to test paths. A runner's listing and its reports both use these
// functions, so that they name a test alike.

#include <string>
#include <string_view>

#include "domain/test_path.h"

namespace smart_tests {

// Converts a pytest node id, `file::Class::Inner::name[parameters]`, in which the parameters may hold any characters.
// `file` replaces the file that the id names.
TestPath pytest_path(std::string_view file, std::string_view id);

// The path has an `Assembly`, a `TestSuite` for each dotted part, a `ParameterizedMethod` if there are arguments, and
// the `TestCase`. `own_name` is the case's own name at the end of `full_name`, if it is known. It helps because that
// name may itself hold dots.
TestPath dotnet_path(std::string_view assembly, std::string_view full_name, std::string_view own_name = "");
std::string dotnet_full_name(const TestPath& test);

}  // namespace smart_tests
