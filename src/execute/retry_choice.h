#pragma once

// Decides whether `run --retries` may retry an attempt, and which tests it then runs.

#include <optional>
#include <span>
#include <vector>

#include "domain/plan.h"
#include "domain/report.h"

namespace smart_tests {

// What is worth running again after an attempt.
struct Retry {
  std::vector<TestPath> tests;  // Sorted.
  // How many of them failed. The others are there because a failure may have affected them.
  std::size_t failed = 0;
};

// Chooses those of the sorted `tests` that failed, or that a failure may have kept from running, with their
// prerequisites. With a `depth`, it adds all tests whose paths share that many components with a failed one's. If a
// check after the tests has failed too, such as coverage, it chooses them all.
//
// Returns nothing if something other than a test has failed, because a retry of some tests could then pass and hide it.
// `failure_code` is the runner's exit code for failed tests, if it has one.
std::optional<Retry> retry_after(std::span<const Report> reports, std::span<const TestPath> tests,
                                 std::span<const Dependency> dependencies, std::optional<int> failure_code,
                                 std::size_t depth);

}  // namespace smart_tests
