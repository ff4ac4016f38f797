#pragma once

// The evidence behind `--confidence`: for each past break, the score that its first new failure had in the ranking that
// earlier builds gave. select/confidence.h turns these scores into a cut.
//
// Only full runs count. A subset shows only the failures that it caught, so learning from subsets makes every cut look
// sufficient. Only new failures count, because tests that are already red are always caught and would pad the figure.

#include <span>
#include <vector>

#include "domain/plan.h"
#include "domain/rules.h"
#include "domain/run.h"
#include "predict/features.h"
#include "predict/history.h"

namespace smart_tests {

struct ScoredBreak {
  Break scored;
  std::vector<TestPath> paths;  // The paths of the failed tests, which may have no index in the history yet.
};

// A failure in quarantine is no break: a subset that caught only that one would let the change through the gate.
bool is_a_break(const TestOutcome& result, const Features& test);

// Scores the new failures of a full run, given the features and results of its candidates. The result has no failures
// if the change broke nothing.
ScoredBreak score_break(const History& history, const Run& run, const RankingInput& input, const FeatureTable& features,
                        std::span<const TestOutcome* const> results, const Forest& prior);

// Adds the break to the history. Call it after the run's tests have been added.
void remember_break(History& history, FlavorIndex flavor, ScoredBreak found);

// The past breaks as evidence for a ranking of this change, oldest first. Each breakage appears once.
std::vector<PastBreak> past_breaks(const History& history, const Change& change, const Rules& rules);

// Notes whether a run was a subset, and whether it was a full run of a single change that no subset asked for. The more
// full runs of that kind a suite has, the fewer learning runs it needs.
void count_full_and_partial_runs(FlavorHistory& flavor, const Run& run, bool full);

}  // namespace smart_tests
