#include "evidence/similarity.h"

#include <algorithm>
#include <optional>

#include "base/hash_index.h"
#include "base/portable_math.h"
#include "evidence/term_filter.h"

namespace smart_tests {
namespace {

// As in BM25, a term counts less each time that it recurs, and less in a long test.
constexpr double k_saturation = 1;
constexpr double k_length_effect = 0.5;
// Every diff is taken to hold this many more rare terms, so that a match of two words proves little.
constexpr double k_unseen_terms = 1;

// The terms of all the diffs, numbered.
struct Query {
  struct Use {
    std::size_t diff = 0;
    double weight = 0;
  };
  struct Entry {
    std::vector<Use> uses;
    std::uint32_t tests = 0;  // How many tests have the term.
  };

  HashIndex index;
  TermFilter filter;
  std::vector<Entry> entries;

  // A term is a hash already, so equal hashes mean equal terms.
  [[nodiscard]] std::optional<std::uint32_t> number_of(Term term) const {
    return index.find(term, [](std::uint32_t) { return true; });
  }
};

Query query_of(std::span<const FileDiff> diffs) {
  std::size_t terms = 0;
  for (const auto& diff : diffs) terms += diff.terms.size();
  Query query{.filter = TermFilter(terms)};
  // In a sparse table nearly every term is found at the first probe.
  query.index.reserve(4 * terms);
  for (std::size_t diff = 0; diff < diffs.size(); ++diff) {
    for (const auto& [term, weight] : diffs[diff].terms) {
      const auto known = query.number_of(term);
      if (!known) query.index.add(term, static_cast<std::uint32_t>(query.entries.size()));
      query.filter.add(term);
      (known ? query.entries[*known] : query.entries.emplace_back()).uses.push_back({.diff = diff, .weight = weight});
    }
  }
  return query;
}

// The terms that each test shares with the query.
struct Matches {
  struct Match {
    std::uint32_t term = 0;  // Its number in the query.
    std::uint32_t count = 0;
  };
  struct Test {
    FileId file = 0;
    std::size_t terms = 0;
    std::size_t end = 0;  // Its matches follow those of the test before, and end here.
  };

  std::vector<Test> tests;
  std::vector<Match> matches;
  std::size_t terms_of_all_tests = 0;
};

Matches match_tests(const FileTable& files, Query& query) {
  Matches found;
  for (const FileId file : files.ids()) {
    const std::size_t terms = files[file].is_only_in_change ? 0 : files[file].summary.counts().size();
    if (terms > 0) found.tests.push_back({.file = file, .terms = terms});
    found.terms_of_all_tests += terms;
  }
  found.matches.reserve(found.terms_of_all_tests);
  for (auto& test : found.tests) {
    if (&test != &found.tests.back()) files[(&test + 1)->file].summary.prefetch_terms();
    const auto terms = files[test.file].summary.terms();
    const auto counts = files[test.file].summary.counts();
    for (const auto position : query.filter.positions_in(terms)) {
      const auto number = query.number_of(terms[position]);
      if (!number) continue;
      ++query.entries[*number].tests;
      found.matches.push_back({.term = *number, .count = counts[position]});
    }
    test.end = found.matches.size();
  }
  return found;
}

// Multiplies each weight by its term's squared inverse document frequency, and gives the total of each diff.
std::vector<double> weigh_by_rarity(Query& query, std::size_t diffs, double tests) {
  const auto rarity = [&](std::uint32_t tests_with_term) {
    const double inverse_frequency = portable_log((tests + 1) / tests_with_term);
    return inverse_frequency * inverse_frequency;
  };
  std::vector<double> totals(diffs, k_unseen_terms * rarity(1));
  for (auto& entry : query.entries) {
    const double factor = entry.tests == 0 ? 0 : rarity(entry.tests);
    for (auto& use : entry.uses) totals[use.diff] += use.weight *= factor;
  }
  return totals;
}

}  // namespace

std::vector<FileScore> similarity_scores(const FileTable& files, std::span<const FileDiff> diffs) {
  std::vector<FileScore> scores(files.size());
  Query query = query_of(diffs);
  const Matches found = match_tests(files, query);
  if (found.tests.empty()) return scores;
  const auto tests = static_cast<double>(found.tests.size());
  const auto totals = weigh_by_rarity(query, diffs.size(), tests);
  std::vector<double> shared(diffs.size());
  std::size_t next = 0;
  for (const auto& test : found.tests) {
    const double length = static_cast<double>(test.terms) * tests / static_cast<double>(found.terms_of_all_tests);
    const double damping = k_saturation * (1 - k_length_effect + (k_length_effect * length));
    std::ranges::fill(shared, 0);
    for (; next < test.end; ++next) {
      const auto [term, count] = found.matches[next];
      const double share = count / (count + damping);
      for (const auto& use : query.entries[term].uses) shared[use.diff] += use.weight * share;
    }
    for (std::size_t diff = 0; diff < diffs.size(); ++diff)
      scores[test.file].raise_to(static_cast<float>(shared[diff] / totals[diff]), diffs[diff].file);
  }
  return scores;
}

}  // namespace smart_tests
