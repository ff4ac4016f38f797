#include "health/test_health.h"

#include <algorithm>

namespace smart_tests {
namespace {

double share(std::uint32_t part, std::uint32_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / whole;
}

}  // namespace

double TestHealth::flake_rate() const {
  return share(flakes, runs);
}

double TestHealth::failure_rate() const {
  return share(failures, runs);
}

double TestHealth::flakiness() const {
  return share(flakes, flakes + failures);
}

void HealthTally::add(const LoggedRun& run) {
  const auto& [numbers, outcomes, durations] = run.results;
  if (numbers.empty()) return;
  auto& streaks = streaks_[run.flavor];
  tests_.resize(std::max<std::size_t>(tests_.size(), std::ranges::max(numbers) + 1));
  streaks.resize(tests_.size());
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    if (outcomes[n] == Outcome::skipped) continue;
    TestHealth& test = tests_[numbers[n]];
    test.shortest = test.runs++ == 0 ? durations[n] : std::min(test.shortest, durations[n]);
    test.longest = std::max(test.longest, durations[n]);
    test.total += durations[n];
    test.flakes += outcomes[n] == Outcome::flaky ? 1 : 0;
    std::int32_t& streak = streaks[numbers[n]];
    if (outcomes[n] != Outcome::failed) {
      streak = -1;
      continue;
    }
    ++test.failures;
    if (streak >= 0) test.failing_streak = std::max(test.failing_streak, static_cast<std::uint32_t>(++streak));
  }
}

}  // namespace smart_tests
