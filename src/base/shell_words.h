#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

// Splits a line into words as a shell does, but leaves variables and globs unexpanded. Gives nothing if the line is
// more than one call of a program, as with a pipe, a redirection or a comment.
std::optional<std::vector<std::string>> words_of_one_call(std::string_view line);

}  // namespace smart_tests
