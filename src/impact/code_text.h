#pragma once

// Source code without its comments and layout, so that two versions which differ only in those are equal.
//
// It knows the comments, strings and brackets of each family of languages, and no grammar. Where it is in doubt it
// keeps text, since the worst that can come of that is a test too many.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

enum class Language : std::uint8_t { python, javascript, jsx, ruby, go, like_c, unknown };

Language language_of(std::string_view path);

// A line that has code on it. The further lines of a string belong to the line on which it starts.
struct CodeLine {
  std::uint32_t number = 0;  // In the file, from 1.
  std::uint32_t indent = 0;
  std::uint32_t depth = 0;  // How many brackets are open at its start.
  std::uint32_t start = 0;  // In `CodeText::text`. It ends where the next line starts.
};

struct CodeText {
  // There is a space only between two words. In Python and Ruby a line break stands before each statement, and in
  // Python a tab for each level of its indentation follows that.
  std::string text;
  std::vector<CodeLine> lines;
  // The start and end in `text` of each string, apart from those that may have code in them.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> strings;
  bool is_understood = true;  // The language is known, and its brackets and strings are all closed.
};

CodeText code_text_of(std::string_view source, Language language);

}  // namespace smart_tests
