#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "domain/run.h"
#include "predict/history.h"

namespace smart_tests {

struct Miss {
  std::string build;
  TestPath test;  // One of its new failures.
};

struct GoalScore {
  Goal goal;
  std::size_t untrained_runs = 0;
  std::size_t untrained_breaks = 0;  // Caught only because everything ran.
  std::vector<Miss> misses;
  double selected_seconds = 0;
};

// The model, recent failures per second, quickest first, and chance.
constexpr std::size_t k_rankers = 4;

constexpr std::size_t k_fewest_breaks_to_judge = 20;

// What a replay caught and cost. Only full runs count: the others do not show what a subset would have missed.
class Scorecard {
 public:
  std::size_t sessions = 0;
  std::size_t full_runs = 0;
  std::size_t breaks = 0;
  double total_seconds = 0;
  std::vector<GoalScore> goals;
  // By ranker, for each break after the first build: the share of its test time until a new failure had shown.
  std::array<std::vector<double>, k_rankers> time_to_catch;

  explicit Scorecard(std::span<const Goal> scored);

  // `subsets` are those of the build's sessions, and `runs` hold all their results.
  void add(std::span<const SessionRecord> build, std::span<const Run> runs, std::span<const Subset> subsets,
           const Altitude& altitude);

  [[nodiscard]] std::size_t caught(const GoalScore& score) const { return breaks - score.misses.size(); }

  // The highest confidence that was trained for most breaks, kept its promise on those, and saved time; or null.
  [[nodiscard]] const GoalScore* recommendation() const;

 private:
  History truth_;  // All that happened. It decides what counts as a break, and never reaches a plan.
};

}  // namespace smart_tests
