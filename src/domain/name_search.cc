#include "domain/name_search.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/edit_distance.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/test_patterns.h"

namespace smart_tests {
namespace {

bool holds_all(std::string_view text, const std::vector<std::string>& parts) {
  return std::ranges::all_of(parts,
                             [lowered = lower(text)](const std::string& part) { return lowered.contains(part); });
}

std::vector<std::string> all_of_kind(const std::string& text, const RE2& kind) {
  std::vector<std::string> found;
  re2::StringPiece rest(text);
  for (std::string each; RE2::FindAndConsume(&rest, kind, &each);) found.push_back(each);
  return found;
}

}  // namespace

NameSearch::NameSearch(std::string_view query) {
  static const RE2 k_word(R"((\S+))", RE2::Latin1);
  static const RE2 k_piece(R"((\w+))", RE2::Latin1);
  words_ = all_of_kind(lower(query), k_word);
  pieces_ = all_of_kind(lower(query), k_piece);
}

bool NameSearch::matches(std::string_view text) const {
  return holds_all(text, pieces_) && holds_all(runner_spelling(TestPath::from_canonical(text)), words_);
}

std::vector<TestPath> tests_named_like(std::string_view name, std::span<const TestPath> tests) {
  constexpr std::size_t k_most = 3;
  constexpr std::size_t k_longest_name = 300;
  if (name.size() > k_longest_name) return {};
  const std::size_t tolerance = std::clamp<std::size_t>(name.size() / 4, 2, 6);
  std::vector<std::pair<std::size_t, TestPath>> near;
  for (const auto& test : tests) {
    const std::string whole = is_test_path(name) ? test.text() : runner_spelling(test);
    std::size_t distance = tolerance + 1;
    // People often leave out the folders, or the file.
    for (const auto form : {std::string_view(whole), after_last(whole, "/"), after_last(whole, "::")}) {
      if (std::max(form.size(), name.size()) - std::min(form.size(), name.size()) < distance)
        distance = std::min(distance, edit_distance(name, form));
    }
    if (distance <= tolerance) near.emplace_back(distance, test);
  }
  sort_unique(near);
  std::vector<TestPath> nearest;
  for (const auto& [distance, test] : near) {
    if (nearest.size() < k_most && distance <= near.front().first + 1) nearest.push_back(test);
  }
  return nearest;
}

std::string did_you_mean(std::span<const TestPath> tests) {
  std::vector<std::string> names(tests.size());
  std::ranges::transform(tests, names.begin(), runner_spelling);
  return names.empty() ? "" : "; did you mean " + join(names, " or ") + "?";
}

}  // namespace smart_tests
