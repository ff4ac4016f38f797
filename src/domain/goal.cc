#include "domain/goal.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_most_bins = 100'000;

}  // namespace

std::string Goal::describe() const {
  if (is_everything()) return "every test";
  if (kind == Kind::time) return "at most " + format_duration(time);
  if (kind == Kind::similarity) return fmt::format("similarity above {:g}", share);
  return format_percent(share) + (kind == Kind::target ? " of the expected time" : " confidence");
}

double parse_percent(std::string_view text) {
  const auto number = text.ends_with('%') ? parse_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (!number || *number < 0 || *number > 100)
    throw Error("'{}' is not a percentage from 0% to 100%, such as 90%", text);
  return *number / 100;
}

Micros parse_duration(std::string_view text) {
  constexpr std::string_view k_units = "smhdw";
  constexpr std::array k_seconds{1, 60, 3600, 86400, 604800};
  const std::string runs = replace_all(text, " ", "") + (parse_integer(text) ? "s" : "");
  double seconds = 0;
  std::string_view rest = runs;
  do {
    const auto unit = rest.find_first_not_of("0123456789");
    const auto number = parse_number(rest.substr(0, unit));
    if (!number || unit == std::string_view::npos || !k_units.contains(rest[unit])) {
      throw Error("'{}' is not a duration, such as 300, 10m or 1h30m", text);
    }
    seconds += *number * k_seconds.at(k_units.find(rest[unit]));
    rest.remove_prefix(unit + 1);
  } while (!rest.empty());
  const auto length = micros_from_seconds(seconds);
  if (!length) throw Error("'{}' is longer than the limit of a year", text);
  return *length;
}

Bin parse_bin(std::string_view text) {
  const auto parts = split(text, "/");
  const auto number = parse_integer(trim(parts.front()));
  const auto count = parse_integer(trim(parts.back()));
  if (parts.size() != 2 || !number || !count || *count < 1)
    throw Error("'{}' is not a bin: write i/n with i from 1 to n, such as 1/4", text);
  const Bin bin{.number = static_cast<std::size_t>(*number), .count = static_cast<std::size_t>(*count)};
  bin.check();
  return bin;
}

void Bin::check() const {
  if (number < 1 || number > count)
    throw Error("'{}/{}' is not a bin: write i/n with i from 1 to n, such as 1/4", number, count);
  if (count > k_most_bins) throw Error("'{}/{}' is past the limit of {} bins", number, count, k_most_bins);
}

std::string format_percent(double share) {
  return fmt::format("{:g}%", share * 100);
}

double parse_score(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number < 0 || *number > 1) throw Error("'{}' is not a number from 0 to 1, such as 0.2", text);
  return *number;
}

double parse_rate(std::string_view text) {
  return text.ends_with('%') ? parse_percent(text) : parse_score(text);
}

}  // namespace smart_tests
