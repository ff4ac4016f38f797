#pragma once

#include <string_view>
#include <vector>

#include "base/words.h"

namespace smart_tests {

// Reads source code by the habits that most languages share. It parses none of them, so it errs now and then.

// Binary, minified or marked as generated.
bool is_unreadable(std::string_view text);

// Every line, with those that are only comment made empty.
std::vector<std::string_view> code_lines(std::string_view text);

std::vector<std::string_view> identifiers_of(std::string_view line);

// The function, type or constant that the line defines, or "".
std::string_view defined_name(std::string_view line);

// Equal for `example_group` and `ExampleGroup`. Odd, where the terms of words are even.
Term name_term(std::string_view identifier);

// Appends the terms of an identifier: its name, and its words.
void append_terms(std::string_view identifier, std::vector<Term>& terms);

}  // namespace smart_tests
