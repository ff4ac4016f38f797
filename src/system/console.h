#pragma once

// Writes to standard output and standard error.

// Standard output carries only what a script reads. Everything for people goes to standard error, one line at a time,
// with control characters spelled out.

#include <string_view>

namespace smart_tests {

// Throws Error if the text cannot be written, because a truncated list must not be mistaken for a complete one.
void print(std::string_view text);

void say(std::string_view line);
// Writes a line that the CI system is meant to obey, which `say` would break up.
void tell_ci_system(std::string_view command);
void warn(std::string_view line);
void complain(std::string_view line);

bool input_is_terminal();

}  // namespace smart_tests
