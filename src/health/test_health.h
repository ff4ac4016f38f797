#pragma once

// Counts how often each test has run, failed and flaked, and how long it took.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/describe.h"
#include "domain/run_log.h"

namespace smart_tests {

// The statistics of one test over a number of runs.
struct TestHealth {
  std::uint32_t runs = 0;  // Skips are not runs.
  std::uint32_t failures = 0;
  std::uint32_t flakes = 0;
  std::uint32_t failing_streak = 0;  // Failures since it last passed, in the flavor that has the most.
  Micros total = 0;
  Micros shortest = 0;
  Micros longest = 0;

  [[nodiscard]] double flake_rate() const;
  [[nodiscard]] double failure_rate() const;
  // The vendor's score: of the runs in which it failed at first, the share in which it then passed.
  [[nodiscard]] double flakiness() const;
  [[nodiscard]] Micros mean() const { return runs == 0 ? 0 : total / runs; }
  // A test is broken if its last two runs failed, which is unlikely to be chance.
  [[nodiscard]] bool is_broken() const { return failing_streak >= 2; }
  [[nodiscard]] bool never_fails() const { return runs >= 5 && failures + flakes == 0; }
};
DESCRIBE_FIELDS(TestHealth, runs, failures, flakes, failing_streak, total, shortest, longest);

constexpr std::int64_t k_health_days = 30;

class HealthTally {
 public:
  // Runs must be added newest first.
  void add(const LoggedRun& run);

  // Indexed by TestNumber.
  [[nodiscard]] const std::vector<TestHealth>& tests() const { return tests_; }

 private:
  std::vector<TestHealth> tests_;
  // For each flavor and test number, the length of the current streak of failures. It is -1 once a pass has been
  // reached, since older failures are not part of the streak.
  std::map<std::string, std::vector<std::int32_t>> streaks_;
};

}  // namespace smart_tests
