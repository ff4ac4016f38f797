#pragma once

// Scores a replay: how many breaks each goal would have caught, and how much test time it would have taken.

#include <array>
#include <span>
#include <string>
#include <vector>

#include "domain/run.h"
#include "predict/history.h"

namespace smart_tests {

struct Miss {
  std::string build;
  TestPath test;  // One of the tests that the build newly broke.
};

struct GoalScore {
  Goal goal;
  std::size_t untrained_runs = 0;
  std::size_t untrained_breaks = 0;  // Caught only because everything ran.
  std::vector<Miss> misses;
  double selected_seconds = 0;
};

// The rankers that are compared are, in order: the model, recent failures per second, quickest first, and random order.
constexpr std::size_t k_rankers = 4;

constexpr std::size_t k_fewest_breaks_to_judge = 20;
inline constexpr std::array k_usual_confidences{0.5, 0.7, 0.8, 0.9, 0.95, 0.99};

// What a replay caught and cost. Only full runs count: the others do not show what a subset would have missed.
class Scorecard {
 public:
  std::size_t sessions = 0;
  std::size_t full_runs = 0;
  std::size_t breaks = 0;
  double total_seconds = 0;
  bool is_timed = false;  // If not, the history has no durations, and each test counts as the same time.
  std::vector<GoalScore> goals;
  // For each ranker, and each break after the first build, the share of the run's test time that passes until the first
  // new failure shows.
  std::array<std::vector<double>, k_rankers> time_to_catch;

  explicit Scorecard(std::span<const Goal> scored);

  // `subsets` are those of the build's sessions, and `runs` hold all their results.
  void add(std::span<const SessionRecord> build, std::span<const Run> runs, std::span<const Subset> subsets,
           const Granularity& granularity);

  [[nodiscard]] std::size_t caught(const GoalScore& score) const { return breaks - score.misses.size(); }

  // The highest confidence that was trained for most of the breaks, kept its promise on those, and saved time. Only
  // the first goal and the usual confidences are considered. Gives null if there is none.
  [[nodiscard]] const GoalScore* recommendation() const;

 private:
  History truth_;  // The history of all results. It decides what counts as a break, and no plan is made from it.
};

}  // namespace smart_tests
