#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/build.h"
#include "domain/json.h"
#include "domain/run.h"

namespace smart_tests {

// How pages show common values.

// In UTC, to the minute.
std::string when(Instant time);
std::string date_of(Instant time);
// "–" if `whole` is 0.
std::string percent(double part, double whole);
Json test_link(const std::string& suite, const TestPath& test);
// A URL that is not http or https is shown, but is no link.
Json links_of(std::span<const Link> links);
Json badge(std::string_view tone, std::string_view text);
Json badge(Outcome outcome);

struct Series {
  std::string label;
  std::string tone;
  Json values;
};

// For the script that draws it. `kind` is "bar", "line", or "curve" for values that are points.
Json chart(std::string_view kind, std::string_view title, std::string_view x_title, std::string_view y_title,
           const Json& labels, const std::vector<Series>& series);

// A unit in which the longest of some times is a handy number.
std::pair<std::string, double> unit_for(Micros longest);

}  // namespace smart_tests
