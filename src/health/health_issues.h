#pragma once

// The lists of unhealthy tests, such as the flaky or the longest ones: which tests are on each, and in what order.

#include <array>
#include <cstdint>
#include <string_view>

#include "health/test_health.h"

namespace smart_tests {

enum class HealthIssue : std::uint8_t { flaky, broken, most_failing, longest, never_failing };
inline constexpr std::array k_health_issue_names{"flaky", "broken", "most-failing", "longest", "never-failing"};

// Throws Error for an unknown name.
HealthIssue health_issue_named(std::string_view name);
bool has_issue(const TestHealth& test, HealthIssue issue);
// The key by which a list is sorted. Larger is worse, and the second number breaks ties.
std::pair<double, double> severity(const TestHealth& test, HealthIssue issue);

// A column that a list can be sorted by, in place of its severity.
enum class HealthColumn : std::uint8_t { name, runs, failures, streak, flakes, flake_rate, flakiness, mean };
inline constexpr std::array k_health_column_names{"name",   "runs",       "failures",  "streak",
                                                  "flakes", "flake-rate", "flakiness", "mean"};

// It is 0 for the name.
double figure_in(const TestHealth& test, HealthColumn column);

}  // namespace smart_tests
