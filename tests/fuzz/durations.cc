#include "domain/goal.h"
#include "fuzz.h"
#include "reports/report_values.h"

void smart_tests::fuzz(std::string_view input) {
  require(parse_seconds(input).value_or(0) >= 0);
  if (const auto instant = parse_timestamp(input)) require(!format_timestamp(*instant).empty());
  unless_refused([&] { require(parse_duration(input) >= 0); });
  unless_refused([&] { require(parse_percent(input) <= 1); });
  const Bin bin = parse_bin(input);
  require(bin.number >= 1 && bin.number <= bin.count);
}
