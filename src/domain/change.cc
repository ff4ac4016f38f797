#include "domain/change.h"

#include <algorithm>
#include <tuple>

#include "base/sorted.h"

namespace smart_tests {

float Relevance::score() const {
  return 1 - ((1 - similarity) * (1 - (0.5F * reach)) * (1 - (0.5F * co_change)));
}

std::vector<std::string> Change::paths_that_matter() const {
  std::vector<std::string> found;
  std::ranges::set_difference(paths, harmless, std::back_inserter(found));
  return found;
}

void Change::drop_scores() {
  relevance.clear();
  evidence.clear();
}

void Change::include(const Change& other) {
  if (!harmless.empty() || !other.harmless.empty()) {
    auto matter = paths_that_matter();
    append(matter, other.paths_that_matter());
    sort_unique(matter);
    append(harmless, other.harmless);
    sort_unique(harmless);
    std::erase_if(harmless, [&](const std::string& path) { return sorted_contains(matter, path); });
  }
  append(paths, other.paths);
  append(deleted, other.deleted);
  append(renames, other.renames);
  sort_unique(paths);
  sort_unique(deleted);
  sort_unique(renames);
}

void Change::merge(const Change& other) {
  if (other.known && !known) description = other.description;
  include(other);
  known |= other.known;
  batch |= other.batch;
  source_read |= other.source_read;
  if (other.powers != EvidencePowers())
    powers = powers == EvidencePowers() ? other.powers : std::max(powers, other.powers);
  base_branch = std::max(base_branch, other.base_branch);
  append(base_commits, other.base_commits);
  sort_unique(base_commits);
  append(relevance, other.relevance);
  std::ranges::stable_sort(relevance, {}, [](const Relevance& each) {
    return std::pair<const std::string&, float>(each.file, -each.score());
  });
  const auto repeated = std::ranges::unique(relevance, {}, &Relevance::file);
  relevance.erase(repeated.begin(), repeated.end());
  if (other.evidence.empty()) return;
  append(evidence, other.evidence);
  std::ranges::stable_sort(evidence, {}, [](const TestEvidence& each) {
    return std::tuple<const TestPath&, bool, float, float>(each.test, each.is_spared, -each.execution,
                                                           -each.similarity);
  });
  evidence.erase(std::ranges::unique(evidence, {}, &TestEvidence::test).begin(), evidence.end());
}

}  // namespace smart_tests
