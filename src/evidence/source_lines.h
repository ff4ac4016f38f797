#pragma once

// Finds comments, identifiers and definitions in source code, by the conventions that most languages share.
//
// No language is parsed, so any language works without set-up, and the answers are now and then wrong. The first
// session runs these functions on every line of the repository, so they avoid allocating.

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace smart_tests {

// Whether the text is binary, minified or marked as generated. The names in such a file are noise.
bool is_machine_written(std::string_view text);

// Every line of the text. Comments and docstrings are left in as empty lines.
std::vector<std::string_view> code_lines(std::string_view text);

// Letters, digits, the underscore, and every byte of a character beyond ASCII.
inline bool is_identifier_character(char letter) {
  static constexpr auto k_table = [] {
    std::array<bool, 256> table{};
    for (int code = 0; code < 256; ++code)
      table.at(code) = (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z') || (code >= '0' && code <= '9') ||
                       code == '_' || code >= 0x80;
    return table;
  }();
  return k_table[static_cast<unsigned char>(letter)];
}

// Calls `visit` with each identifier of the line, keywords and words in strings included.
void for_each_identifier(std::string_view line, const auto& visit) {
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    for (end = start; end < line.size() && is_identifier_character(line[end]);) ++end;
    if (end > start && (line[start] < '0' || line[start] > '9')) visit(line.substr(start, end - start));
  }
}

// Whether the text ends in one of the words, none of which is empty. Comparing the last letters first saves most calls
// of memcmp.
inline bool ends_with_any(std::string_view text, std::span<const std::string_view> words) {
  return !text.empty() && std::ranges::any_of(words, [&](std::string_view word) {
    return word.back() == text.back() && text.ends_with(word);
  });
}

// The name of the function, type or constant that the line defines, or "".
std::string_view defined_name(std::string_view line);

// The term for a whole identifier. It is equal for `example_group` and `ExampleGroup`. It is always odd and the
// term of a word is always even, so the two kinds never meet.
Term name_term(std::string_view identifier);

// Appends the term of the whole identifier, and then one for each of its words.
void append_terms(std::string_view identifier, std::vector<Term>& terms);

}  // namespace smart_tests
