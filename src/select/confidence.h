#pragma once

// Split conformal prediction: if the next break is like the last n, its first new failure stands no deeper than the
// ceil((n + 1) c)-th shallowest of theirs with a chance of at least c. That holds for any ranker, good or bad.

#include <cstddef>
#include <optional>
#include <span>

namespace smart_tests {

// c / (1 - c), rounded up: 9 for 90%. `confidence` is below 1.
std::size_t breaks_needed(double confidence);

// Nothing if there are too few breaks. `break_depths` is oldest first.
std::optional<float> confidence_cut(std::span<const float> break_depths, double confidence);

}  // namespace smart_tests
