#pragma once

#include <string>
#include <string_view>

#include "domain/test_path.h"

// Names that a runner's listing and its reports both use.
namespace smart_tests {

// Of a node id, `file::Class::Inner::name[parameters]`, where the parameters may hold anything. `file` replaces its
// own.
TestPath pytest_path(std::string_view file, std::string_view id);

// `Assembly`, a `TestSuite` for each dotted part, a `ParameterizedMethod` if there are arguments, and the `TestCase`.
// `own_name` is the end of `full_name`, where that is known: it may hold dots.
TestPath dotnet_path(std::string_view assembly, std::string_view full_name, std::string_view own_name = "");
std::string dotnet_full_name(const TestPath& test);

}  // namespace smart_tests
