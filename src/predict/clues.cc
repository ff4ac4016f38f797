#include "predict/clues.h"

#include "base/digest.h"
#include "base/hash_index.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_sample_size = 256;

void add_record(const History& history, const TestStats& past, std::optional<FlavorIndex> flavor, Clue& clue) {
  clue.runs = past.failures == 0 ? std::min(past.runs, k_few_runs) : past.runs;
  clue.failures = past.failures;
  clue.recent_failures = past.recent_failures;
  clue.idle_builds = history.builds - past.last_build - 1;
  clue.joined_later = past.first_build > 0 && past.runs < k_few_runs;
  const FlavorStats* stats = past.flavors.size() > 1 ? past.in(flavor) : nullptr;
  if (stats == nullptr || stats->recent_failures == 0) return;
  clue.recent_failures_in_flavor = stats->recent_failures;
  clue.flavor_runs = stats->runs;
}

void add_source(const Relevance& found, Clue& clue) {
  clue.similar_to = TestPath::of_file(found.similar_to);
  clue.reaches = TestPath::of_file(found.reaches);
  clue.steps = found.steps;
  clue.is_reached_by_import = found.imports;
  clue.changes_with = TestPath::of_file(found.changes_with);
}

void add_trace(const TestEvidence& evidence, Clue& clue) {
  clue.edited_file = TestPath::of_file(evidence.edited_file);
  clue.edited_line = evidence.edited_line;
  clue.is_direct = evidence.is_direct;
}

Clue clue_of(const Features& test, const EpisodeSignals& episodes, const FeatureRow& row) {
  return {.row = row,
          .urgency = test.urgency(),
          .is_own_file_changed = test.is_edited(),
          .is_already_failing = test.already_red(),
          .is_failing_on_base_branch = test.red_on_base_branch,
          .is_urgent_for_a_failure = test.urgency() != Urgency::none && (test.red_here || test.inherits_failure()),
          .failures_after = episodes.failures_after_file,
          .namesake = test.names->namesake,
          .similar_name = test.names->similar_name,
          .similar_path = test.names->similar_path,
          .failed_after = TestPath::of_file(episodes.file)};
}

// Hashes the row, and the few other fields in which clues with equal rows usually differ.
std::uint64_t hash_of(const Clue& clue) {
  const std::uint64_t files = clue.similar_name.id() + (31 * (clue.similar_path.id() + (31 * clue.reaches.id())));
  return stable_hash({reinterpret_cast<const char*>(clue.row.levels.data()), clue.row.levels.size()},
                     (files << 32) + clue.idle_builds + (std::uint64_t{clue.runs} << 16) + clue.recent_failures);
}

}  // namespace

Clues clues_of(const History& history, const RankingInput& input, const FeatureTable& features,
               std::vector<std::uint32_t>& numbers) {
  const auto flavor = history.flavor_index(input.flavor);
  Clues clues;
  // Reserved memory costs nothing until it is touched, while growing the list would briefly hold it twice.
  clues.distinct.reserve(features.size());
  HashIndex index;
  numbers.assign(features.size(), 0);
  for (std::size_t n = 0; n < features.size(); ++n) {
    const Features& test = features[n];
    if (test.holds_no_tests) continue;
    Clue clue = clue_of(test, features.episodes_of(test), features.row(n));
    if (test.past != nullptr) add_record(history, *test.past, flavor, clue);
    if (test.names->relevance != nullptr) add_source(*test.names->relevance, clue);
    if (test.evidence != nullptr) add_trace(*test.evidence, clue);
    const std::uint64_t hash = hash_of(clue);
    numbers[n] = index.find(hash, [&](std::uint32_t number) { return clues.distinct[number - 1] == clue; }).value_or(0);
    if (numbers[n] == 0) {
      clues.distinct.push_back(std::move(clue));
      index.add(hash, numbers[n] = static_cast<std::uint32_t>(clues.distinct.size()));
    }
    if (n % (1 + (features.size() / k_sample_size)) == 0) clues.sample.push_back(numbers[n]);
  }
  return clues;
}

}  // namespace smart_tests
