#include "base/words.h"

#include <algorithm>
#include <array>

#include "base/sorted.h"

namespace smart_tests {
namespace {

bool is_upper(char letter) {
  return letter >= 'A' && letter <= 'Z';
}
bool is_letter(char letter) {
  return is_upper(letter) || (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0;
}

std::size_t word_end(std::string_view name, std::size_t start) {
  std::size_t end = start;
  for (; end < name.size() && is_letter(name[end]); ++end) {
    const bool ends_acronym = end + 1 < name.size() && is_letter(name[end + 1]) && !is_upper(name[end + 1]);
    if (end > start && is_upper(name[end]) && (!is_upper(name[end - 1]) || ends_acronym)) break;
  }
  return end;
}

}  // namespace

void append_words(std::string_view name, std::vector<Term>& words) {
  static constexpr std::array k_noise{term_of("test"), term_of("spec"), term_of("suite"), term_of("it"),
                                      term_of("unittest")};
  for (std::size_t start = 0, end = 0; start < name.size(); start = std::max(end, start + 1)) {
    end = word_end(name, start);
    auto word = name.substr(start, end - start);
    if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) word.remove_suffix(1);
    if (word.size() > 1 && !contains(k_noise, term_of(word))) words.push_back(term_of(word));
  }
}

std::vector<Term> words_of(std::string_view name) {
  std::vector<Term> words;
  words.reserve(4);
  append_words(name, words);
  return words;
}

}  // namespace smart_tests
