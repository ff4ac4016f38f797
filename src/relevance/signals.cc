#include "relevance/signals.h"

#include <algorithm>
#include <cmath>

namespace smart_tests {
namespace {

// It is stored with every session.
constexpr std::size_t k_most_tests = 1000;

// Three decimals are plenty, and compress well.
void round_off(float& score, std::string& cause) {
  score = std::round(score * 1000) / 1000;
  if (score == 0) cause.clear();
}

}  // namespace

std::size_t index_in(std::span<const SourceFile> files, std::string_view path) {
  const auto found = std::ranges::lower_bound(files, path, std::less<>(), &SourceFile::path);
  return found != files.end() && found->path == path ? found - files.begin() : files.size();
}

std::vector<Relevance> relevance_of(std::span<const SourceFile> files, std::span<const FileDiff> diffs,
                                    const PastCommits& commits) {
  std::vector<Relevance> found(files.size());
  add_similarity(files, diffs, found);
  add_reach(files, diffs, found);
  add_co_change(files, diffs, commits, found);
  std::vector<Relevance> tests;
  for (std::size_t n = 0; n < files.size(); ++n) {
    Relevance& each = found[n];
    round_off(each.similarity, each.similar_to);
    round_off(each.reach, each.reaches);
    round_off(each.co_change, each.changes_with);
    if (!files[n].is_test || each.score() == 0) continue;
    each.file = files[n].path;
    tests.push_back(std::move(each));
  }
  std::ranges::stable_sort(tests, std::greater<>(), &Relevance::score);
  tests.resize(std::min(tests.size(), k_most_tests));
  std::ranges::sort(tests, {}, &Relevance::file);
  return tests;
}

}  // namespace smart_tests
