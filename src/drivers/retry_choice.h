#pragma once

#include <optional>
#include <span>
#include <vector>

#include "domain/plan.h"
#include "domain/report.h"

namespace smart_tests {

// What is worth running again after an attempt.
struct Retry {
  std::vector<TestPath> tests;  // Sorted.
  std::size_t failed = 0;       // Of those. A failure may have affected the others.
};

// Of the sorted `tests`: those that failed, or that a failure may have kept from running, with all that they need. With
// a `depth`, also all that share so much of a failed one's path. All of them if a check after the tests failed too.
//
// Nothing if the attempt failed for more than failed tests, since a retry of some tests might then pass without the
// cause. `failure_code` is the runner's exit code for failed tests, if it has one.
std::optional<Retry> retry_after(std::span<const Report> reports, std::span<const TestPath> tests,
                                 std::span<const Dependency> dependencies, std::optional<int> failure_code,
                                 std::size_t depth);

}  // namespace smart_tests
