#pragma once

// Learns how long each test takes, and estimates the duration of tests that have not been timed.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

// A time that is not typical, such as that of a test that failed, stands only until there is a typical one.
void learn_duration(RecentDurations& durations, Micros time, bool is_typical);
// The median, or 0 if there are none.
Micros usual_duration(const RecentDurations& durations);

// The expected duration of each test, which is never 0. It is the first of these that is known:
// - the median of its last passes in this flavor, which one stalled run cannot move, plus `per_test`;
// - its time in another flavor, scaled by how the flavors compare on the tests that they share;
// - the median of the tests in its file, else in its folder, else of all tests.
// An entry of `tests` is null for a test without a record. `subjects` are the tests' files or classes.
std::vector<Micros> expected_durations(std::span<const TestStats* const> tests,
                                       std::span<const std::string_view> subjects, std::optional<FlavorIndex> flavor,
                                       const RecentDurations& per_test);

Micros median(std::vector<Micros> durations);

}  // namespace smart_tests
