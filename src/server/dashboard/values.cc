#include "server/dashboard/values.h"

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "health/periods.h"
#include "service/remarks.h"

namespace smart_tests {

std::string when(Instant time) {
  return is_dated(time) ? date_of(time) + " " + format_timestamp(time).substr(11, 5) : "undated";
}

std::string when_in_utc(Instant time) {
  return when(time) + (is_dated(time) ? " UTC" : "");
}

std::string percent(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "–";
}

Json more_than(std::size_t count, std::size_t shown) {
  return count > shown ? Json(count - shown) : Json();
}

Json badge(std::string_view tone, std::string_view text) {
  return {{"tone", tone}, {"text", text}};
}

Json badge(Outcome outcome) {
  constexpr std::array k_tones{"quiet", "good", "warn", "bad"};
  constexpr std::array k_words{"Skipped", "Passed", "Flaky", "Failed"};
  return badge(k_tones.at(static_cast<std::size_t>(outcome)), k_words.at(static_cast<std::size_t>(outcome)));
}

Json badge(ListStatus status, std::string_view remark) {
  // A failure is news even while other workers run on.
  if (is_under_way(remark) && status != ListStatus::failed)
    return badge("quiet", remark == k_queued ? "Queued" : "Running");
  constexpr std::array k_tones{"quiet", "good", "bad", "warn", "warn", "warn", "warn", "quiet"};
  constexpr std::array k_words{"",           "Passed",     "Failed",           "Flaky",
                               "No results", "Incomplete", "0 tests selected", "Taken over"};
  return badge(k_tones.at(static_cast<std::size_t>(status)), k_words.at(static_cast<std::size_t>(status)));
}

std::string_view remark_beside(std::string_view remark) {
  return is_under_way(remark) ? "" : remark;
}

Json menu_of(std::string_view name, std::string_view label, std::vector<std::string> values,
             const std::string& current) {
  if (!contains(values, current)) values.push_back(current);
  Json options = Json::array();
  for (const auto& value : values)
    options.push_back({{"value", value}, {"text", value.empty() ? "Any" : value}, {"current", value == current}});
  return {{"name", name}, {"label", label}, {"options", std::move(options)}};
}

Json chart(std::string_view kind, std::string_view title, std::string_view x_title, std::string_view y_title,
           const Json& labels, const std::vector<Series>& series) {
  Json data{{"kind", kind}, {"x", x_title}, {"y", y_title}, {"labels", labels}, {"series", Json::array()}};
  for (const auto& each : series)
    data["series"].push_back({{"label", each.label}, {"tone", each.tone}, {"values", each.values}});
  return {
      {"title", title}, {"about", fmt::format("Chart: {} against {}", y_title, x_title)}, {"data", json_text(data)}};
}

std::pair<std::string, double> unit_for(Micros longest) {
  if (longest > k_second * 3 * 3600) return {"hours", 3600.0 * k_second};
  if (longest > 180 * k_second) return {"minutes", 60.0 * k_second};
  return {"seconds", k_second};
}

}  // namespace smart_tests
