#pragma once

// Tells the edits of build and lock files that leave all tests as they were: those that only raise the project's own
// version, describe the project, or change a linter's settings. They need not run everything.

#include <string_view>

namespace smart_tests {

// It is false for any file that it does not know or cannot parse, and if either version is empty.
bool is_harmless_edit(std::string_view path, std::string_view before, std::string_view after);

}  // namespace smart_tests
