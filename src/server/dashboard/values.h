#pragma once

// Formats the values that several pages show: times, percentages, links, badges and charts.

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/build.h"
#include "domain/json.h"
#include "domain/run.h"

namespace smart_tests {

// Both use UTC. `when` gives the date and the time to the minute.
std::string when(Instant time);
std::string date_of(Instant time);
// Returns "–" if `whole` is 0.
std::string percent(double part, double whole);
Json test_link(const std::string& suite, const TestPath& test);
// Only http and https URLs become links. Others are shown as text, since a javascript: URL would run when clicked.
Json links_of(std::span<const Link> links);
Json badge(std::string_view tone, std::string_view text);
Json badge(Outcome outcome);

struct Series {
  std::string label;
  std::string tone;
  Json values;
};

// Describes a chart for the script that draws it. `kind` is "bar", "line", or "curve" if the values are (x, y) points.
Json chart(std::string_view kind, std::string_view title, std::string_view x_title, std::string_view y_title,
           const Json& labels, const std::vector<Series>& series);

// Chooses the time unit for a chart's axis, so that its longest duration is a small number.
std::pair<std::string, double> unit_for(Micros longest);

}  // namespace smart_tests
