#include "health/periods.h"

#include <algorithm>

#include "base/error.h"

namespace smart_tests {
namespace {

std::string month_of(Instant time) {
  return date_of(time).substr(0, 7);
}

std::optional<Instant> start_of(std::string_view month) {
  return parse_timestamp(fmt::format("{}-01T00:00Z", month));
}

}  // namespace

std::string date_of(Instant time) {
  return format_timestamp(time).substr(0, 10);
}

std::string describe_period(Instant from, Instant before) {
  if (!is_dated(before - 1)) return "Undated history";
  return fmt::format("{} to {}", date_of(std::max<Instant>(from, 0)), date_of(before - 1));
}

Period month_named(std::string_view name) {
  const auto from = start_of(name);
  if (!from || month_of(*from) != name) throw Error("'{}' is not a month such as 2026-04", name);
  return {.from = from, .before = start_of(month_of(*from + (31 * k_day)))};
}

std::vector<std::string> months_between(Instant first, Instant last) {
  std::vector<std::string> months;
  for (; last >= first && is_dated(last); last = start_of(months.back()).value_or(0) - 1)
    months.push_back(month_of(last));
  return months;
}

Period period_before(Instant from, Instant before) {
  if (is_dated(from)) {
    const Period month = month_named(month_of(from));
    if (month.from == from && month.before == before) return month_named(month_of(from - 1));
  }
  return {.from = from - (before - from), .before = from};
}

}  // namespace smart_tests
