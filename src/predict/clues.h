#pragma once

// A clue is all that the ranking saw of a test: its row for the model, and the facts that a reason may quote. A plan is
// stored with its clues, and words are made of them only when someone asks. See predict/reasons.h.
//
// In a large suite most tests look like many others. Each distinct clue is held once, and goes through the model once.

#include "predict/features.h"

namespace smart_tests {

struct Clue {
  FeatureRow row;
  Urgency urgency = Urgency::none;
  bool is_own_file_changed = false;
  bool is_already_failing = false;
  bool is_failing_on_base_branch = false;
  bool is_urgent_for_a_failure = false;
  bool joined_later = false;  // The suite's first build did not have this test.
  bool is_reached_by_import = false;
  std::uint32_t runs = 0;  // For a test that has never failed, the count stops at `k_few_runs`.
  std::uint32_t failures = 0;
  std::uint32_t idle_builds = 0;
  std::uint32_t flavor_runs = 0;
  std::uint32_t failures_after = 0;  // How often the test newly failed after a change to `failed_after`.
  std::uint32_t steps = 0;           // The steps in the dependency graph from the test's file to `reaches`.
  std::uint64_t recent_failures = 0;
  std::uint64_t recent_failures_in_flavor = 0;  // Only for a test that has several flavors.
  // Each of these paths is a changed file. NameSignals, EpisodeSignals and Relevance say how it relates to the test.
  TestPath namesake;
  TestPath similar_name;
  TestPath similar_path;
  TestPath failed_after;
  TestPath similar_to;
  TestPath reaches;
  TestPath changes_with;
  // These are those of TestEvidence.
  TestPath edited_file;
  std::uint32_t edited_line = 0;
  bool is_direct = false;

  bool operator==(const Clue&) const = default;
};
DESCRIBE_FIELDS(Clue, row, urgency, is_own_file_changed, is_already_failing, is_failing_on_base_branch,
                is_urgent_for_a_failure, joined_later, is_reached_by_import, runs, failures, idle_builds, flavor_runs,
                failures_after, steps, recent_failures, recent_failures_in_flavor, namesake, similar_name, similar_path,
                failed_after, similar_to, reaches, changes_with, edited_file, edited_line, is_direct);

constexpr std::uint32_t k_few_runs = 20;

// The clues of one ranking, numbered from 1. A candidate that holds no tests has no clue.
struct Clues {
  std::vector<Clue> distinct;
  std::vector<std::uint32_t> sample;  // The clue numbers of a few candidates, which show what is typical.
};
DESCRIBE_FIELDS(Clues, distinct, sample);

// `numbers` gets the number of each candidate's clue, or 0.
Clues clues_of(const History& history, const RankingInput& input, const FeatureTable& features,
               std::vector<std::uint32_t>& numbers);

}  // namespace smart_tests
