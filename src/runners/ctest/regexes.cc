#include "runners/ctest/regexes.h"

namespace smart_tests {
namespace {

// CTest cannot compile a regex of 64 KiB, and then runs nothing and exits with 0.
constexpr std::size_t k_largest_compiled = 60'000;

struct Regex {
  std::string text;
  std::size_t compiled_size = 0;
};

Regex exactly(const TestPath& test) {
  Regex regex{.text = "^", .compiled_size = 13};
  for (const char letter : test.name_of("testcase")) {
    const bool special = std::string_view("()[]{}?*+-|^$\\.&~# \t").contains(letter);
    if (special) regex.text += '\\';
    regex.text += letter;
    regex.compiled_size += special ? 9 : 1;
  }
  regex.text += '$';
  return regex;
}

}  // namespace

std::vector<std::string> ctest_regexes(Tests tests, std::size_t longest_text) {
  std::vector<std::string> regexes;
  std::size_t compiled_size = 0;
  for (const auto& test : tests) {
    const Regex next = exactly(test);
    compiled_size += next.compiled_size;
    if (regexes.empty() || compiled_size > k_largest_compiled ||
        regexes.back().size() + 1 + next.text.size() > longest_text) {
      regexes.push_back(next.text);
      compiled_size = next.compiled_size;
    } else {
      regexes.back().append("|").append(next.text);
    }
  }
  return regexes;
}

}  // namespace smart_tests
