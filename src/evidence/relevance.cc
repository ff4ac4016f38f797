#include "evidence/relevance.h"

#include <algorithm>
#include <cmath>

#include "evidence/reach.h"
#include "evidence/similarity.h"

namespace smart_tests {
namespace {

// Three decimals are plenty, and compress well.
float rounded(FileScore score) {
  return std::round(score.value * 1000) / 1000;
}

// Gives none if a step of the way is a mere name, since such a chain may be chance.
std::vector<std::string> files_between(const FileTable& files, std::span<const Reach> reach, FileId test) {
  constexpr std::size_t k_most = 6;
  std::vector<std::string> between;
  FileId file = test;
  for (std::uint32_t step = 0; step < reach[test].steps && file != reach[test].score.changed; ++step) {
    if (!reach[file].imports) return {};
    if (file != test && between.size() < k_most) between.push_back(files[file].path);
    file = reach[file].next;
  }
  return between;
}

}  // namespace

std::vector<Relevance> relevance_of(const DependencyGraph& graph, std::span<const FileDiff> diffs,
                                    const PastCommits& commits) {
  const FileTable& files = graph.files();
  const auto similarity = similarity_scores(files, diffs);
  const auto reach = reach_scores(graph, diffs);
  const auto co_change = co_change_scores(files, diffs, commits);
  const auto scores_of = [&](FileId file) {
    return Relevance{.similarity = rounded(similarity[file]),
                     .reach = rounded(reach[file].score),
                     .steps = reach[file].steps,
                     .imports = reach[file].imports,
                     .co_change = rounded(co_change[file])};
  };

  using ScoredTest = std::pair<float, FileId>;
  std::vector<ScoredTest> best;
  for (const FileId file : files.ids()) {
    if (!files[file].is_test || files[file].is_only_in_change) continue;
    if (const float score = scores_of(file).score(); score > 0) best.emplace_back(score, file);
  }
  std::ranges::stable_sort(best, std::greater<>(), &ScoredTest::first);
  best.resize(std::min(best.size(), k_most_relevant_tests));
  std::ranges::sort(best, {}, &ScoredTest::second);

  const auto cause_of = [&](FileScore score) { return rounded(score) > 0 ? files[score.changed].path : ""; };
  std::vector<Relevance> tests;
  for (const auto& [score, file] : best) {
    Relevance& test = tests.emplace_back(scores_of(file));
    test.file = files[file].path;
    test.similar_to = cause_of(similarity[file]);
    test.reaches = cause_of(reach[file].score);
    if (!test.reaches.empty()) test.through = files_between(files, reach, file);
    test.changes_with = cause_of(co_change[file]);
  }
  return tests;
}

}  // namespace smart_tests
