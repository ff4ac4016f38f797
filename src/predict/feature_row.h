#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace smart_tests {

// What the model sees of a test. An *episode* is a past run with a failure; a test's *share* of it is 1 / its failures.
// Trees refer to these by number: after any change here, make the prior again.
enum class Feature : std::uint8_t {
  // Its own record.
  runs,
  builds_since_run,
  age,
  runs_since_failure,
  failure_streak,
  failures_fast,
  failures_medium,
  failure_rate,
  flake_rate,
  flips,
  repeat_rate,
  was_skipped,
  red,
  red_here,
  red_on_base,
  red_on_this_code,
  flavor_runs,
  flavor_runs_since_failure,
  flavor_failures,
  // Its part in past episodes.
  episodes_since_failure,
  builds_since_failure,
  share_fast,
  share_medium,
  share_slow,
  new_share_fast,
  new_share_slow,
  share_rank,
  flavor_share,
  branch_share,
  fails_with_last,
  follows_last,
  folder_share,
  standing_lift,
  standing_new_lift,
  // Episodes whose change was like this one.
  after_file,
  after_folder,
  after_like_change,
  any_after_like_change,
  edited_with_change,
  edited_lately,
  namesake_lately,
  // Names.
  own_file,
  namesake,
  name_overlap,
  name_overlap_any,
  name_overlap_rank,
  path_overlap,
  path_overlap_rank,
  folder_match,
  // Length.
  relative_duration,
  // The same for all candidates.
  changed_files,
  changed_tests,
  red_tests,
  episodes,
  branch_builds_ago,
  // From the source. The prior knows none of these.
  similarity,
  reach,
  co_change,
};

constexpr std::size_t k_features = static_cast<std::size_t>(Feature::co_change) + 1;

// For "never" and "unknown".
constexpr double k_never = 1e9;

// A byte for each feature, on a logarithmic scale: 0 for 0, then eight steps to each doubling from 2^-16.
// That is all the precision that trees use, and keeps training examples small enough to store.
struct FeatureRow {
  std::array<std::uint8_t, k_features> levels{};

  void set(Feature feature, double value);
  [[nodiscard]] float value(Feature feature) const;
  [[nodiscard]] std::uint8_t operator[](Feature feature) const { return levels[static_cast<std::size_t>(feature)]; }

  static void fields(auto& self, auto& visit) {
    for (auto& level : self.levels) visit(level);
  }
};

// Features that a person would name as one reason.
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
};

constexpr std::size_t k_kinds_of_evidence = static_cast<std::size_t>(Evidence::co_change) + 1;
using EvidenceWeights = std::array<double, k_kinds_of_evidence>;

Evidence evidence_of(Feature feature);
std::string_view describe(Evidence evidence);

// 1 if more of it can only make a failure likelier, -1 if less likely, else 0. Training holds the trees to this.
int direction_of(Feature feature);

}  // namespace smart_tests
