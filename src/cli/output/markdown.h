#pragma once

// Quotes text from users and their tests, so that it is safe to print in a CI log or in Markdown.

#include <string>
#include <string_view>

namespace smart_tests {

// Quotes text for a terminal or a CI log, with `prefix` on each line. Nothing in the result can start a CI system's
// command. The middle of a long text is left out.
std::string quoted_lines(std::string_view text, std::string_view prefix, std::size_t most_lines);

// These two wrap text as Markdown code. Nothing in the text can end the span or the block.
std::string code_span(std::string_view text);
std::string code_block(std::string_view text, std::size_t most_lines);

}  // namespace smart_tests
