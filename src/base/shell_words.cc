#include "base/shell_words.h"

namespace smart_tests {

std::optional<std::vector<std::string>> words_of_one_call(std::string_view line) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t n = 0; n < line.size(); ++n) {
    const char letter = line[n];
    if (quote == 0 && std::string_view(";&|<>()`\n").contains(letter)) return std::nullopt;
    const bool is_space = quote == 0 && (letter == ' ' || letter == '\t');
    if (!is_space && !is_in_word) {
      if (letter == '#') return std::nullopt;
      words.emplace_back();
    }
    is_in_word = !is_space;
    if (letter == '\\' && quote != '\'' && n + 1 < line.size()) {
      words.back() += line[++n];
    } else if (letter == quote || (quote == 0 && (letter == '"' || letter == '\''))) {
      quote = quote == 0 ? letter : '\0';
    } else if (!is_space) {
      words.back() += letter;
    }
  }
  return quote == 0 ? std::optional(std::move(words)) : std::nullopt;
}

}  // namespace smart_tests
