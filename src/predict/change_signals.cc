#include "predict/change_signals.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

bool is_upper(char letter) {
  return letter >= 'A' && letter <= 'Z';
}
bool is_letter(char letter) {
  return is_upper(letter) || (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0;
}

// The words of a name in lower case, without those that only say that it is a test.
std::vector<std::string> words_of(std::string_view name) {
  static constexpr std::array<std::string_view, 8> k_noise{"test", "tests", "spec", "suite",
                                                           "it",   "i",     "case", "unittest"};
  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0; start < name.size(); start = std::max(end, start + 1)) {
    for (end = start; end < name.size() && is_letter(name[end]); ++end) {
      const bool ends_acronym = end + 1 < name.size() && is_letter(name[end + 1]) && !is_upper(name[end + 1]);
      if (end > start && is_upper(name[end]) && (!is_upper(name[end - 1]) || ends_acronym)) break;
    }
    std::string word = lower(name.substr(start, end - start));
    if (!word.empty() && !contains(k_noise, word)) words.push_back(std::move(word));
  }
  return words;
}

// `CartTest` of `src/CartTest.java` and of `com.example.CartTest`.
std::string short_name(std::string_view name) {
  return name.contains('/') || is_source_file(name) ? module_name(base_name(name)) : std::string(after_last(name, "."));
}

}  // namespace

ChangeIndex::ChangeIndex(const Change& change) : change_(change) {
  for (const auto& path : change.paths) {
    if (is_source_file(path)) {
      for (std::string_view tail = path; tail.contains('/'); tail.remove_prefix(tail.find('/') + 1)) {
        by_class_.emplace(module_name(tail), path);
      }
      by_class_.emplace(module_name(base_name(path)), path);
    }
    const auto words = words_of(before_first(base_name(path), "."));
    if (!words.empty()) by_subject_.emplace(join(words, ""), path);
    for (const auto& word : words) by_word_.emplace(word, path);
  }
}

ChangeSignals ChangeIndex::signals_for(const TestPath& test, std::string_view source) const {
  ChangeSignals signals;
  if (change_.paths.empty()) return signals;
  std::string name = test.file();
  if (name.empty()) name = before_first(test.name_of("class"), "$");
  signals.own_file_changed =
      sorted_contains(change_.paths, name) || sorted_contains(change_.paths, source) || by_class_.contains(name);
  if (!change_.known) return signals;

  const auto words = words_of(name.empty() ? before_first(test.name_of("testcase"), ".") : short_name(name));
  if (const auto found = by_subject_.find(join(words, "")); found != by_subject_.end())
    signals.namesake = found->second;
  for (const auto& word : words) {
    if (const auto found = by_word_.find(word); found != by_word_.end()) {
      signals.neighbour = found->second;
      signals.closeness += 1 / static_cast<float>(words.size());
    }
  }
  return signals;
}

}  // namespace smart_tests
