#pragma once

#include <span>
#include <vector>

#include "domain/plan.h"
#include "domain/rules.h"
#include "domain/run.h"
#include "predict/features.h"
#include "predict/history.h"

namespace smart_tests {

// The evidence behind `--confidence`: for each past break, how deep its first new failure stood in the ranking that
// earlier builds gave. select/confidence.h turns these depths into a cut.
//
// Only full runs count. A subset shows only the failures that it caught, so learning from subsets makes every cut look
// sufficient. Only new failures count, because tests that are already red are always caught and would pad the figure.

struct ScoredBreak {
  Break scored;
  std::vector<TestPath> paths;  // Of its failures, which have no index yet.
};

// A failure in quarantine is no break: a subset that caught only that one would let the change through the gate.
bool is_a_break(const TestOutcome& result, const Features& test);

// For a full run, and the features and results of its candidates. It has no failures if the change broke nothing.
ScoredBreak score_break(const History& history, const Run& run, const Question& question,
                        std::span<const Features> features, std::span<const TestOutcome* const> results,
                        const Forest& prior);

// Once the run's tests are in the history.
void remember_break(History& history, FlavorIndex flavor, ScoredBreak found);

// Oldest first, each breakage once, as evidence for a ranking of this change.
std::vector<PastBreak> past_breaks(const History& history, const Change& change, const Rules& rules);

// Counts the full runs of single changes that come by themselves, and so make learning runs less needed.
void note_supply(FlavorHistory& flavor, const Run& run, bool full);

}  // namespace smart_tests
