#pragma once

// The types for points in time and for durations, and their conversions to and from text.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace smart_tests {

using Instant = std::int64_t;  // Milliseconds since 1970, UTC.
using Micros = std::int64_t;   // A duration in microseconds. Integers give the same sum in any order.

constexpr Micros k_second = 1'000'000;
constexpr Instant k_day = 86'400'000;

// Gives nothing if `seconds` is negative or more than a year. No test takes that long, and the limit keeps sums from
// overflowing.
std::optional<Micros> micros_from_seconds(double seconds);
double seconds_of(Micros length);

// ISO 8601: a date, or a date and time with an optional zone. No zone means the local one.
std::optional<Instant> parse_timestamp(std::string_view text);
std::string format_timestamp(Instant instant);

// "0.25 s", "3 min 20 s", "1 h 5 min".
std::string format_duration(Micros length);

}  // namespace smart_tests
