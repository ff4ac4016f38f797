#pragma once

#include <string>
#include <string_view>

namespace smart_tests {

// Users' text for a terminal or a CI log, with `prefix` on each line: nothing in it can start a CI system's command.
// Of a long text it gives the start and the end.
std::string quoted_lines(std::string_view text, std::string_view prefix, std::size_t most_lines);

// These stay text in Markdown, whatever they hold.
std::string code_span(std::string_view text);
std::string code_block(std::string_view text, std::size_t most_lines);

}  // namespace smart_tests
