#pragma once

#include <optional>
#include <span>
#include <vector>

#include "domain/report.h"

namespace smart_tests {

struct CallOutcome {
  int exit_code = 0;
  std::vector<Report> reports;
};

// Of one attempt at some tests.
struct Verdict {
  int exit_code = 0;               // The first that is not 0.
  std::vector<TestPath> failed;    // Sorted.
  std::vector<TestPath> skipping;  // With a skipped case, as those that depend on a failed one have. Sorted.
  std::vector<std::uint64_t> failed_cases;
  std::vector<std::uint64_t> passed_cases;  // Sorted.
  std::vector<TestPath> missing;            // From every report. Sorted.
  bool only_tests_failed = true;  // Nothing failed to compile or load, and each bad exit code has a failed test.
  bool reported = false;          // Some case is.
};

// `tests` are sorted. `failure_code` is the runner's exit code for failed tests, if it has one.
Verdict judge(std::span<const TestPath> tests, std::span<const CallOutcome> calls, std::optional<int> failure_code);

// Of the sorted `tests`: those that failed, or that a failure may have kept from running; and with a `depth`, all that
// share so much of a failed one's path.
std::vector<TestPath> tests_to_retry(std::span<const TestPath> tests, const Verdict& verdict, std::size_t depth);

}  // namespace smart_tests
