#include "health/ailments.h"

#include <algorithm>

#include "base/error.h"

namespace smart_tests {

Ailment ailment_named(std::string_view name) {
  const auto index = static_cast<std::size_t>(std::ranges::find(k_ailment_names, name) - k_ailment_names.begin());
  if (index == k_ailment_names.size())
    throw Error("'{}' is not one of flaky, broken, most-failing, longest and never-failing", name);
  return static_cast<Ailment>(index);
}

bool has_ailment(const TestHealth& test, Ailment ailment) {
  switch (ailment) {
    case Ailment::flaky:
      return test.flakes > 0;
    case Ailment::broken:
      return test.is_broken();
    case Ailment::most_failing:
      return test.failures > 0;
    case Ailment::longest:
      return test.runs > 0;
    case Ailment::never_failing:
      return test.never_fails();
  }
  return false;
}

std::pair<double, double> severity(const TestHealth& test, Ailment ailment) {
  switch (ailment) {
    case Ailment::flaky:
      return {test.flakes, test.flakiness()};
    case Ailment::broken:
      return {test.failing_streak, test.failures};
    case Ailment::most_failing:
      return {test.failures, test.failure_rate()};
    case Ailment::longest:
      return {seconds_of(test.mean()), test.runs};
    case Ailment::never_failing:
      return {seconds_of(test.total), test.runs};
  }
  return {};
}

}  // namespace smart_tests
