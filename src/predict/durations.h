#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

void learn_duration(FlavorStats& stats, const TestOutcome& result);

// For each test, at least a millisecond:
//  - the median of its last passes in this flavor, which one stalled run cannot move;
//  - else its time in another flavor, scaled by how the flavors compare on the tests that they share;
//  - else the median of the tests in its file, else in its folder, else of all.
// `tests` is null for those without a record, and `subjects` are their files or classes.
std::vector<Micros> expected_durations(std::span<const TestStats* const> tests, std::span<const std::string> subjects,
                                       std::optional<FlavorIndex> flavor);

Micros median(std::vector<Micros> durations);

}  // namespace smart_tests
