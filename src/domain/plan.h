#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "domain/goal.h"
#include "domain/session.h"
#include "domain/tags.h"
#include "domain/test_path.h"

namespace smart_tests {

// Stored by value: append only.
enum class Priority : std::uint8_t {
  required,  // Selected whatever the goal.
  urgent,    // Selected under a confidence, and first in line for a budget.
  normal,
  hollow,    // Holds no tests.
  dropped,   // Left out at the user's wish. It runs only when everything must.
  excluded,  // Not even then: it is another job's, or has run already.
};

struct RankedTest {
  TestPath path;
  Priority priority = Priority::normal;
  bool is_new = false;
  bool has_results = false;
  Micros expected = 0;
  float probability = 0;  // Its share of the chance that something fails.
  // How little it promises for its time, on a logarithmic scale from 0 to 1 that holds across changes. 0 if urgent.
  float depth = 0;
  float relevance = 0;  // Of its source to the change, from 0 to 1.
  std::string reason;
  float flakiness = 0;            // The share of its failures that passed on a retry.
  Instant failed_at = 0;          // Of the latest build that it failed in; 0 if none.
  std::uint32_t idle_builds = 0;  // Since it last ran.
  Tags tags;
  std::string source;  // Its file, where the path names none.
};

// How like the change under test a past one was, from most to least. Stored by value.
enum class Likeness : std::uint8_t {
  same_kind,     // Both are single changes, both batches of commits, or both unknown.
  known_change,  // Both are known.
  any,
};

struct PastBreak {
  float depth = 0;  // Of its first new failure.
  Likeness likeness = Likeness::any;

  static void fields(auto& self, auto& visit) { visit(self.depth, self.likeness); }
};

constexpr double k_usual_learning_share = 0.1;

// What decides whether a build is a learning run.
struct Learning {
  double lot = 1;                     // Drawn by the commit, from 0 to 1. It is one if this is below the share.
  std::optional<double> fixed_share;  // From the settings.
  double supplied = 0;                // The share of recent runs that were full anyway.
  bool sampled = false;               // Subsets are in use, so full runs show only a sample of the misses.
};

// An index into `Plan::tests`.
using Rank = std::uint32_t;
using Ranks = std::vector<Rank>;

// A test that cannot run without another, as the runner declares it.
struct Dependency {
  TestPath test;
  TestPath needs;
};

// A ranking, frozen with all that is needed to cut it for any goal without looking at the history again.
struct Plan {
  std::string uid;
  std::string key;  // Of the question that it answers: code, suite, flavors and settings.
  std::string suite;
  std::string code;
  std::vector<RankedTest> tests;  // Best first.
  std::vector<PastBreak> breaks;  // Oldest first.
  std::vector<Dependency> dependencies;
  bool has_history = false;  // Some candidate has a recorded run.
  bool change_known = false;
  bool source_read = false;
  std::string change;  // For people.
  std::string run_all_trigger;
  std::string seed;
  Instant time = 0;  // Of its build.
  Learning learning;

  std::string strategy;               // For people; empty if there is none.
  bool narrowed = false;              // Only what the strategies match is in line.
  bool matched = false;               // They match something.
  std::string doubt;                  // Why one of them could not be worked out.
  std::vector<std::string> unmapped;  // Changed files that lead to no test.
  std::vector<std::string> notes;

  [[nodiscard]] Ranks all() const;
  [[nodiscard]] Ranks all_but(std::span<const Rank> sorted_ranks) const;
  [[nodiscard]] Micros expected_time(std::span<const Rank> ranks) const;
  [[nodiscard]] std::vector<TestPath> paths(std::span<const Rank> ranks) const;
};

// Why a subset holds what it holds.
enum class Basis : std::uint8_t { goal, forced, run_all_path, learning_run, untrained, random_sample };

struct Selection {
  Basis basis = Basis::goal;
  std::string explanation;
  Ranks chosen;  // Sorted.
};

// The answer to one request.
struct Subset {
  PublicId id = 0;
  std::string uid;
  std::string runner;
  std::shared_ptr<const Plan> plan;
  Policy policy;
  std::optional<Bin> bin;
  CiJob job;  // The one that asked for it, which need not be the one that recorded the session.
  Selection selection;
  // Sorted. What the runner was given: the bin's part of the selection, or of everything under observation.
  // Empty if only the id was asked for.
  Ranks handed;
  bool listed_by_runner = false;  // So every candidate holds tests. A loose list, as from `find`, may hold helpers.
  bool retries_failures = false;  // It was selected by the strategy failed-last-run.

  [[nodiscard]] std::string goal_text() const;
  // A snapshot, or a subset that is to be split, hands out nothing itself.
  [[nodiscard]] bool is_for_other_workers() const { return handed.empty() && !bin && !selection.chosen.empty(); }
};

}  // namespace smart_tests
