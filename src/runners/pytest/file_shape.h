#pragma once

// Decides from the text of a Python test file whether its list of tests can be remembered.

#include <span>
#include <string>
#include <string_view>

namespace smart_tests {

// The text without the bodies of its functions, blank lines and comments. An edit that keeps the shape cannot add a
// test to a file that `spells_out_its_tests`.
std::string shape_of(std::string_view source);

// What pytest has made a file's tests from.
struct TestOrigins {
  std::span<const std::string> functions;   // Their names. "" stands for a test that is no Python function.
  std::span<const std::string> parameters;  // The names of all their parameters.
};

// Whether every test of the file is written out in it, or in the files of its base classes. If not, the tests may come
// from data files, other modules or plugins, and only pytest can tell what they are now.
bool spells_out_its_tests(std::string_view shape, std::string_view shapes_of_bases, const TestOrigins& origins);

}  // namespace smart_tests
