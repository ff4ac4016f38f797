#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "domain/run_log.h"

namespace smart_tests {

// One test over some runs.
struct TestHealth {
  std::uint32_t runs = 0;  // Skips are not runs.
  std::uint32_t failures = 0;
  std::uint32_t flakes = 0;
  std::uint32_t failing_streak = 0;  // Failures since it last passed, in whatever flavor has most.
  Micros total = 0;
  Micros shortest = 0;
  Micros longest = 0;

  [[nodiscard]] double flake_rate() const;
  [[nodiscard]] double failure_rate() const;
  // The vendor's score: of the runs in which it failed at first, the share in which it then passed.
  [[nodiscard]] double flakiness() const;
  [[nodiscard]] Micros mean() const { return runs == 0 ? 0 : total / runs; }
  // It fails, and not by chance: twice in a row.
  [[nodiscard]] bool is_broken() const { return failing_streak >= 2; }
  [[nodiscard]] bool never_fails() const { return runs >= 5 && failures + flakes == 0; }
};

constexpr std::int64_t k_health_days = 30;

class HealthTally {
 public:
  // Runs come newest first.
  void add(const LoggedRun& run);

  // By number.
  [[nodiscard]] const std::vector<TestHealth>& tests() const { return tests_; }

 private:
  std::vector<TestHealth> tests_;
  // By flavor and number: the failures so far, or -1 once a pass has ended them.
  std::map<std::string, std::vector<std::int32_t>> streaks_;
};

}  // namespace smart_tests
