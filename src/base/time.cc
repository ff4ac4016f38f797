#include "base/time.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>

#include "base/text.h"

namespace smart_tests {

std::optional<Micros> micros_from_seconds(double seconds) {
  constexpr double k_year = 366 * 24 * 3600;
  if (seconds >= 0 && seconds <= k_year) return std::llround(seconds * k_second);
  return std::nullopt;
}

double seconds_of(Micros length) {
  return static_cast<double>(length) / k_second;
}

std::optional<Instant> parse_timestamp(std::string_view text) {
  // Ruby prints a space before the time, and another before the zone.
  std::string spelled = replace_all(replace_all(replace_all(text, " UTC", "Z"), " +", "+"), " -", "-");
  std::ranges::replace(spelled, ' ', 'T');
  std::tm fields{};
  const char* rest = strptime(spelled.c_str(), "%Y-%m-%d", &fields);
  if (rest != nullptr && *rest == 'T') rest = strptime(rest, "T%H:%M", &fields);
  if (rest != nullptr && *rest == ':') rest = strptime(rest, ":%S", &fields);
  Instant milliseconds = 0;
  if (rest != nullptr && *rest == '.') {
    const std::string digits(rest + 1, std::strspn(rest + 1, "0123456789"));
    milliseconds = parse_integer((digits + "00").substr(0, 3)).value_or(0);
    rest += 1 + digits.size();
  }
  const bool zoned = rest != nullptr && *rest != '\0';
  if (zoned) rest = strptime(rest, "%z", &fields);
  if (rest == nullptr || *rest != '\0' || fields.tm_year < 70) return std::nullopt;

  const auto offset = fields.tm_gmtoff;
  const int day = fields.tm_mday;
  fields.tm_isdst = -1;
  const std::time_t seconds = zoned ? timegm(&fields) - offset : std::mktime(&fields);
  if (fields.tm_mday != day) return std::nullopt;  // The date does not exist, like the 30th of February.
  return (seconds * 1000) + milliseconds;
}

std::string format_timestamp(Instant instant) {
  const std::string fraction = instant % 1000 == 0 ? "" : fmt::format(".{:03}", instant % 1000);
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}{}+00:00", fmt::gmtime(std::time_t{instant / 1000}), fraction);
}

std::string format_duration(Micros length) {
  const char* sign = length < 0 ? "-" : "";
  const Micros seconds = (std::abs(length) + (k_second / 2)) / k_second;
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds_of(length), seconds < 10 ? 2 : 1);
  if (seconds < 3600) return fmt::format("{}{} min {} s", sign, seconds / 60, seconds % 60);
  return fmt::format("{}{} h {} min", sign, seconds / 3600, seconds % 3600 / 60);
}

}  // namespace smart_tests
