#pragma once

// Splits identifiers and file names into words, so that names can be compared by the words that they share.

#include <cstdint>
#include <string_view>
#include <vector>

namespace smart_tests {

// A hash that stands for a word or a name. It is stable across machines and versions.
using Term = std::uint32_t;

// Ignores case.
constexpr Term term_of(std::string_view text, Term seed = 2'166'136'261) {
  for (const char letter : text)
    seed = (seed ^ static_cast<unsigned char>(letter >= 'A' && letter <= 'Z' ? letter + 32 : letter)) * 16'777'619;
  return seed;
}

// Appends the words of a name: `HTTPServerTest` and `test_http_servers2` both give `http` and `server`.
// Plurals are folded, and words that only say "test" are left out.
void append_words(std::string_view name, std::vector<Term>& words);

std::vector<Term> words_of(std::string_view name);

}  // namespace smart_tests
