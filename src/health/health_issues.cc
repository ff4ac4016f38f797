#include "health/health_issues.h"

#include <algorithm>

#include "base/error.h"

namespace smart_tests {

HealthIssue health_issue_named(std::string_view name) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(k_health_issue_names, name) - k_health_issue_names.begin());
  if (index == k_health_issue_names.size())
    throw Error("'{}' is not one of flaky, broken, most-failing, longest and never-failing", name);
  return static_cast<HealthIssue>(index);
}

bool has_issue(const TestHealth& test, HealthIssue issue) {
  switch (issue) {
    case HealthIssue::flaky:
      return test.flakes > 0;
    case HealthIssue::broken:
      return test.is_broken();
    case HealthIssue::most_failing:
      return test.failures > 0;
    case HealthIssue::longest:
      return test.runs > 0;
    case HealthIssue::never_failing:
      return test.never_fails();
  }
  return false;
}

std::pair<double, double> severity(const TestHealth& test, HealthIssue issue) {
  switch (issue) {
    case HealthIssue::flaky:
      return {test.flakes, test.flakiness()};
    case HealthIssue::broken:
      return {test.failing_streak, test.failures};
    case HealthIssue::most_failing:
      return {test.failures, test.failure_rate()};
    case HealthIssue::longest:
      return {seconds_of(test.mean()), test.runs};
    case HealthIssue::never_failing:
      return {seconds_of(test.total), test.runs};
  }
  return {};
}

double figure_in(const TestHealth& test, HealthColumn column) {
  const std::array figures{0.0,
                           static_cast<double>(test.runs),
                           static_cast<double>(test.failures),
                           static_cast<double>(test.failing_streak),
                           static_cast<double>(test.flakes),
                           test.flake_rate(),
                           test.flakiness(),
                           seconds_of(test.mean())};
  return figures.at(static_cast<std::size_t>(column));
}

}  // namespace smart_tests
