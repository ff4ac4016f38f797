#pragma once

#include <optional>
#include <span>

#include "domain/plan.h"

namespace smart_tests {

// Adaptive conformal prediction. If the next break is like the last n, its first new failure stands no deeper than the
// (n + 1) c-th shallowest of theirs with a chance of c. That holds for any ranker, good or bad.
//
// Projects change, so each past break is also held against the cut that the breaks before it gave. The cut aims higher
// while misses run ahead of the promise, and a little lower while they lag behind it.

struct Cut {
  float depth = 1;
  double aim = 0;                     // Above the confidence while it is widened.
  Likeness likeness = Likeness::any;  // Of the breaks that it rests on.
  std::size_t breaks = 0;
  std::size_t judged = 0;  // Those of them that had a cut before them,
  std::size_t caught = 0;  // and that it caught.
};

// c / (1 - c), rounded up: 9 for 90%. `confidence` is below 1.
std::size_t breaks_needed(double confidence);

// From the breaks most like the change, of which there are enough. Nothing if there are too few in all.
// `sampled` is as in Learning.
std::optional<Cut> confidence_cut(std::span<const PastBreak> breaks, double confidence, bool sampled = false);

// The share of builds that must run in full to keep this cut honest.
double learning_share(const Learning& learning, const Cut& cut, double confidence);

}  // namespace smart_tests
