#pragma once

// The features that the model sees of a test. An *episode* is a past run with a failure. A test that failed in it has a
// *share* of 1 divided by the number of failures. A test is *red* if its last run failed.
//
// To add a feature, append it to this enum and update `k_features`, give it a meaning in feature_row.cc, and compute it
// in features.cc. It must go at the end, because trees and stored rows refer to features by number. Stored rows read 0
// for it, and the prior has to be trained again to make use of it.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/describe.h"

namespace smart_tests {

enum class Feature : std::uint8_t {
  // The test's own record.
  runs,
  builds_since_run,
  age,  // Builds since its first run.
  runs_since_failure,
  failure_streak,   // How many of its latest runs failed in a row.
  failures_fast,    // Its failure rate, with old runs fading quickly.
  failures_medium,  // Its failure rate, with old runs fading more slowly.
  failure_rate,
  flake_rate,
  flips,        // How often it changed between passing and failing in its last 32 runs.
  repeat_rate,  // How often a failure was followed by another.
  was_skipped,
  red,               // It failed in its latest build, on any branch.
  red_here,          // Its last run on this branch and flavor failed.
  red_on_base,       // It failed on the base commit or the base branch.
  red_on_this_code,  // It has failed on this very code.
  flavor_runs,
  flavor_runs_since_failure,
  flavor_failures,  // Its recent failure rate in this flavor.
  // The test's part in past episodes.
  episodes_since_failure,
  builds_since_failure,
  share_fast,         // Its mean share of episodes, with old ones fading quickly.
  share_medium,       // The same mean, fading more slowly.
  share_slow,         // The same mean, hardly fading.
  new_share_fast,     // Like `share_medium`, but counting only new failures.
  new_share_slow,     // Like `share_slow`, but counting only new failures.
  share_rank,         // The fraction of candidates whose `share_medium` is at least as high.
  flavor_share,       // Its mean share of this flavor's episodes.
  branch_share,       // Its mean share of this branch's episodes.
  fails_with_last,    // Its share of the episodes whose failures were like the latest one's.
  follows_last,       // Its share of the episodes that came right after such episodes.
  folder_share,       // The mean `share_medium` of the other tests in its folder.
  standing_lift,      // How much more than average the tests with its TestState have failed.
  standing_new_lift,  // The same lift, counting only new failures.
  // Past runs whose change was like this one, and recent edits.
  after_file,             // Its highest rate of new failures after a change to one of the changed files.
  after_folder,           // The same rate, for the changed folders.
  after_like_change,      // Its share of new failures after similar changes.
  any_after_like_change,  // Its share of all failures after similar changes.
  edited_with_change,     // How much its file was edited in similar changes.
  edited_lately,          // How recently and often its file was edited.
  namesake_lately,        // How recently and often the file that it is named after changed.
  // How the test's name and path compare with those of the changed files. See predict/name_signals.h.
  own_file,           // Its own file changed.
  namesake,           // The file that it is named after changed.
  name_overlap,       // The share of its name's words in the best matching changed file's name.
  name_overlap_any,   // The share of its name's words in any changed file's name.
  name_overlap_rank,  // The fraction of candidates whose `name_overlap` is at least as high.
  path_overlap,       // Like `name_overlap`, with the words of the folders too.
  path_overlap_rank,  // The fraction of candidates whose `path_overlap` is at least as high.
  folder_match,       // How many of its innermost folders a changed file shares.
  // The test's expected duration, divided by that of the median candidate.
  relative_duration,
  // The circumstances, which are the same for all candidates.
  changed_files,
  changed_tests,      // How many candidates had their own file changed.
  red_tests,          // How many candidates are red.
  episodes,           // How many episodes the history has, up to 100.
  branch_builds_ago,  // Builds since this branch last ran.
  // Relevance that was read from the source. The prior was trained without these features.
  similarity,  // How much its text is like the diff.
  reach,       // How closely imports and names lead from it to a changed file.
  co_change,   // How often it was committed together with the changed files.
  // The scores of TestEvidence in domain/change.h.
  execution,
  case_similarity,
  tests_with_evidence,  // How many candidates have any.
};

constexpr std::size_t k_features = static_cast<std::size_t>(Feature::tests_with_evidence) + 1;

// The value of a feature that means "never" or "unknown".
constexpr double k_never = 1e9;

// A byte for each feature, on a logarithmic scale: 0 for 0, then eight steps to each doubling from 2^-16.
// That is all the precision that trees use, and keeps training examples small enough to store.
struct FeatureRow {
  std::array<std::uint8_t, k_features> levels{};

  static std::uint8_t level_of(double value) {
    const int level =
        value > 0 ? static_cast<int>(std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> 20) - k_lowest : 0;
    return static_cast<std::uint8_t>(std::clamp(level, 0, 255));
  }
  void set(Feature feature, double value) { levels[static_cast<std::size_t>(feature)] = level_of(value); }
  [[nodiscard]] float value(Feature feature) const;
  [[nodiscard]] std::uint8_t operator[](Feature feature) const { return levels[static_cast<std::size_t>(feature)]; }
  bool operator==(const FeatureRow&) const = default;

  // The bits of a float's exponent and its three leading binary digits serve as its logarithm. This is their value for
  // the lowest level, 2^-16.
  static constexpr int k_lowest = (127 - 16) << 3;
};
DESCRIBE_FIELDS(FeatureRow, levels);

// The kinds of evidence. Each groups the features that a person would name as one reason.
enum class Evidence : std::uint8_t {
  novelty,
  failures,
  flakes,
  branch,
  flavor,
  related_tests,
  past_changes,
  recent_edits,
  own_file,
  name,
  path,
  standing,
  duration,
  circumstances,
  similarity,
  reach,
  co_change,
  execution,
  case_similarity,
};

constexpr std::size_t k_kinds_of_evidence = static_cast<std::size_t>(Evidence::case_similarity) + 1;
using EvidenceWeights = std::array<double, k_kinds_of_evidence>;

Evidence evidence_of(Feature feature);
std::string_view describe(Evidence evidence);

// Returns 1 if a higher value can only make a failure likelier, -1 if only less likely, and otherwise 0. Training
// enforces this as a monotone constraint.
int direction_of(Feature feature);

}  // namespace smart_tests
