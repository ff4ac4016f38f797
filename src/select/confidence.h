#pragma once

// Turns a confidence, such as 90%, into a threshold on the ranking's scores. The evidence is the scores of past breaks,
// which predict/calibration.h collects.

#include <optional>
#include <span>

#include "domain/plan.h"

namespace smart_tests {

// The method is adaptive conformal prediction. Sort the scores of the last n breaks, and take the one at position (n +
// 1) * c. If the next break is like those, then with probability c its score is no higher. That holds for any ranker,
// good or bad.
//
// Projects change, so each past break is also checked against the cut that the breaks before it gave. The cut aims
// higher while there are more misses than the confidence allows, and a little lower while there are fewer.

struct Cut {
  float threshold = 1;                                // A test is selected if its score is at most this.
  double aim = 0;                                     // The confidence aimed for. It is raised after too many misses.
  ChangeSimilarity likeness = ChangeSimilarity::any;  // How similar the breaks behind the cut are to this change.
  std::size_t breaks = 0;
  std::size_t judged = 0;  // How many of the breaks had enough earlier ones to give a cut.
  std::size_t caught = 0;  // How many of the judged breaks that cut caught.
  bool is_young = false;   // It rests on so few breaks that it may well be too tight by chance.
  std::size_t faults = 0;  // The rehearsed faults that the cut rests on, or 0 if it rests on real breaks.
  FaultKind easiest_kind = FaultKind::without_tests;
};

// The fewest breaks that give a cut. It is c / (1 - c) rounded up, so 9 for 90%. `confidence` must be below 1.
std::size_t breaks_needed(double confidence);

// Makes the cut from the most similar group of breaks that is large enough. Gives nothing if there are too few breaks
// in all. `sampled` means that subsets are in use, so that full runs show only a sample of the misses.
std::optional<Cut> confidence_cut(std::span<const PastBreak> breaks, double confidence, bool sampled = false);

// Makes the cut from rehearsed faults, of the hardest kinds that are enough, and widens it for each of the real
// `breaks` that it would have missed. Gives nothing if there are too few faults.
std::optional<Cut> rehearsed_cut(std::span<const RehearsedBreak> faults, std::span<const PastBreak> breaks,
                                 double confidence);

// The breaks with the scores that they have where a cut trusts the traces.
std::vector<PastBreak> with_penalties(std::vector<PastBreak> breaks);

// The share of builds that must run in full, so that enough misses are seen to correct this cut. With no cut,
// tests are selected by traces.
double learning_share(const LearningRuns& learning, const std::optional<Cut>& cut, double confidence);

}  // namespace smart_tests
