#include <numeric>
#include <unordered_map>

#include "base/portable_math.h"
#include "relevance/signals.h"

namespace smart_tests {
namespace {

// As in BM25: a term counts less each time that it recurs, and less in a long test.
constexpr double k_saturation = 1;
constexpr double k_length_effect = 0.5;
// Every diff is taken to hold this many more rare terms, so that a match of two words proves little.
constexpr double k_unseen_terms = 1;

struct Mention {
  std::size_t file = 0;
  std::uint8_t count = 0;
};

void keep_best(std::span<const double> shared, double whole, const std::string& changed, std::span<Relevance> found) {
  for (std::size_t file = 0; file < found.size(); ++file) {
    const auto similarity = static_cast<float>(shared[file] / whole);
    if (similarity <= found[file].similarity) continue;
    found[file].similarity = similarity;
    found[file].similar_to = changed;
  }
}

}  // namespace

void add_similarity(std::span<const SourceFile> files, std::span<const FileDiff> diffs, std::span<Relevance> found) {
  std::unordered_map<Term, std::vector<Mention>> mentions;
  for (const auto& diff : diffs) {
    for (const auto& [term, weight] : diff.terms) mentions[term];
  }
  double tests = 0;
  double total_length = 0;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const FileSummary& summary = *files[file].summary;
    if (summary.counts.empty()) continue;
    ++tests;
    total_length += static_cast<double>(summary.counts.size());
    for (std::size_t n = 0; n < summary.counts.size(); ++n) {
      if (const auto wanted = mentions.find(summary.terms[n]); wanted != mentions.end())
        wanted->second.push_back({.file = file, .count = summary.counts[n]});
    }
  }
  if (tests == 0) return;

  const auto rarity = [&](std::size_t holders) {
    const double surprise = portable_log((tests + 1) / static_cast<double>(holders));
    return surprise * surprise;
  };
  for (const auto& diff : diffs) {
    std::vector<double> shared(files.size());
    double whole = k_unseen_terms * rarity(1);
    for (const auto& [term, weight] : diff.terms) {
      const auto& holders = mentions[term];
      const double worth = holders.empty() ? 0 : weight * rarity(holders.size());
      whole += worth;
      for (const auto& [file, count] : holders) {
        const double length = static_cast<double>(files[file].summary->counts.size()) * tests / total_length;
        shared[file] += worth * count / (count + (k_saturation * (1 - k_length_effect + (k_length_effect * length))));
      }
    }
    keep_best(shared, whole, diff.path, found);
  }
}

}  // namespace smart_tests
