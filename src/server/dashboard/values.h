#pragma once

// Formats the values that several pages show: times, percentages, badges and charts.

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/json.h"
#include "domain/list_status.h"
#include "domain/run.h"

namespace smart_tests {

// The date and the time to the minute in UTC, or "undated".
std::string when(Instant time);
// The same with the name of the zone, for a place that has no heading to name it.
std::string when_in_utc(Instant time);
// Returns "–" if `whole` is 0.
std::string percent(double part, double whole);
// How many items a list leaves out, or null.
Json more_than(std::size_t count, std::size_t shown);

Json badge(std::string_view tone, std::string_view text);
Json badge(Outcome outcome);
// A session or build that is queued or running shows that in place of its status. `remark` is from service/remarks.h.
Json badge(ListStatus status, std::string_view remark = "");
// The rest of what such a remark says, to go beside the badge.
std::string_view remark_beside(std::string_view remark);

// A menu in a form. It always offers `current`, so that it cannot disagree with the figures on the page.
Json menu_of(std::string_view name, std::string_view label, std::vector<std::string> values,
             const std::string& current);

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
