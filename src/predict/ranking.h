#pragma once

// Ranks the candidates by their chance of failure per expected second, and makes the plan that select/ cuts.

#include <span>
#include <vector>

#include "domain/build.h"
#include "domain/plan.h"
#include "domain/rules.h"
#include "predict/clues.h"
#include "predict/costs.h"
#include "predict/forest.h"

namespace smart_tests {

// The result of ranking. Each list has one entry for each candidate, in the order of `input.candidates`.
struct Order {
  Ranks ranks;                // Rank 0 has the highest share of the chance of a failure per expected second.
  std::vector<float> shares;  // Shares of the chance that something fails, rounded to seven bits.
  std::vector<float> scores;
  std::vector<std::uint32_t> clue_numbers;
  Clues clues;
  ExpectedLoads loads;
};

Order order_of(const History& history, const RankingInput& input, const FeatureTable& features, const Forest& prior);

struct Planner {
  const Forest& prior;
  const Rules& rules;
  std::span<const TestPath> unloadable;  // Sorted. Candidates that the runner failed to list.
};

struct Ranking {
  Plan plan;  // It holds everything that is needed to select tests for a goal.
  Clues clues;
};

Ranking make_ranking(const History& history, const RankingInput& input, const Build& build, const Planner& planner);

// The tags that a test's reports have shown. An edit to its file may have removed a tag, so none of them can exclude an
// edited test.
Tags reported_tags(const TestStats* past, const Change& change, const Rules& rules);

}  // namespace smart_tests
