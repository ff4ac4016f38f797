#pragma once

// The spans of time that health and trends are about: the last so many days, or a calendar month. All are in UTC.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/describe.h"
#include "base/time.h"
#include "health/test_health.h"

namespace smart_tests {

// By default it is the last `days` days up to the latest run.
struct Period {
  std::optional<Instant> from;
  std::optional<Instant> before;
  std::int64_t days = k_health_days;
};
DESCRIBE_FIELDS(Period, from, before, days);

// An imported history without times has small numbers in their place, which would show as dates in 1970.
constexpr bool is_dated(Instant time) {
  return time >= k_day;
}

std::string date_of(Instant time);
// Such as "2026-04-01 to 2026-04-30", or "Undated history".
std::string describe_period(Instant from, Instant before);

// Parses a month such as "2026-04". Throws Error for anything else.
Period month_named(std::string_view name);
// The names of the months that these two times span, the latest first.
std::vector<std::string> months_between(Instant first, Instant last);
// For a calendar month that is the month before, and otherwise as many days.
Period period_before(Instant from, Instant before);

}  // namespace smart_tests
