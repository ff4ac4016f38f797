#include "predict/feature_row.h"

#include <algorithm>
#include <bit>

namespace smart_tests {
namespace {

struct Meaning {
  Evidence evidence;
  int direction;
};

Meaning meaning_of(Feature feature) {
  using enum Feature;
  switch (feature) {
    case runs:
    case builds_since_run:
    case age:
    case flavor_runs:
      return {Evidence::novelty, 0};
    case runs_since_failure:
    case episodes_since_failure:
    case builds_since_failure:
    case share_rank:
      return {Evidence::failures, -1};
    case failure_streak:
    case flips:
    case red:
      return {Evidence::failures, 0};
    case failures_fast:
    case failures_medium:
    case failure_rate:
    case share_fast:
    case share_medium:
    case share_slow:
    case new_share_fast:
    case new_share_slow:
    case repeat_rate:
      return {Evidence::failures, 1};
    case was_skipped:
      return {Evidence::novelty, -1};
    case standing_lift:
    case standing_new_lift:
      return {Evidence::standing, 1};
    case flake_rate:
      return {Evidence::flakes, 1};
    case red_here:
    case red_on_base:
    case red_on_this_code:
    case branch_share:
      return {Evidence::branch, 1};
    case flavor_runs_since_failure:
      return {Evidence::flavor, -1};
    case flavor_failures:
    case flavor_share:
      return {Evidence::flavor, 1};
    case fails_with_last:
    case follows_last:
    case folder_share:
      return {Evidence::related_tests, 1};
    case after_file:
    case after_folder:
    case after_like_change:
    case any_after_like_change:
      return {Evidence::past_changes, 1};
    case edited_lately:
    case namesake_lately:
      return {Evidence::recent_edits, 1};
    case own_file:
      return {Evidence::own_file, 1};
    case namesake:
    case name_overlap:
    case name_overlap_any:
      return {Evidence::name, 1};
    case name_overlap_rank:
      return {Evidence::name, -1};
    case path_overlap:
    case folder_match:
      return {Evidence::path, 1};
    case path_overlap_rank:
      return {Evidence::path, -1};
    case relative_duration:
      return {Evidence::duration, 1};
    case changed_files:
    case changed_tests:
    case red_tests:
    case episodes:
    case branch_builds_ago:
    case tests_with_evidence:
      return {Evidence::circumstances, 0};
    case similarity:
      return {Evidence::similarity, 1};
    case reach:
      return {Evidence::reach, 1};
    case execution:
      return {Evidence::execution, 1};
    case case_similarity:
      return {Evidence::case_similarity, 1};
    case edited_with_change:
    case co_change:
      break;
  }
  return {Evidence::co_change, 1};
}

}  // namespace

float FeatureRow::value(Feature feature) const {
  const int level = (*this)[feature];
  return level == 0 ? 0 : std::bit_cast<float>(static_cast<std::uint32_t>(level + k_lowest) << 20);
}

Evidence evidence_of(Feature feature) {
  return meaning_of(feature).evidence;
}

int direction_of(Feature feature) {
  return meaning_of(feature).direction;
}

std::string_view describe(Evidence evidence) {
  constexpr std::array<std::string_view, k_kinds_of_evidence> k_names{"how new the test is",
                                                                      "its past failures",
                                                                      "its flakes",
                                                                      "its failures on this branch",
                                                                      "its failures in this flavor",
                                                                      "failures of related tests",
                                                                      "its failures after similar changes",
                                                                      "recent edits to it or its subject",
                                                                      "a change to its own file",
                                                                      "a name like a changed file's",
                                                                      "a path like a changed file's",
                                                                      "how tests in its position fare in this suite",
                                                                      "its length",
                                                                      "the size of the change and state of the suite",
                                                                      "text like the diff's",
                                                                      "imports and names that lead to the change",
                                                                      "being edited together with the changed files",
                                                                      "a trace that leads to the change",
                                                                      "a case whose own text is like the diff"};
  return k_names.at(static_cast<std::size_t>(evidence));
}

}  // namespace smart_tests
