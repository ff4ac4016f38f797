#include "server/dashboard/values.h"

#include "base/error.h"
#include "base/text.h"
#include "domain/test_patterns.h"

namespace smart_tests {

std::string date_of(Instant time) {
  return format_timestamp(time).substr(0, 10);
}

// An imported history without times has small numbers in their place, which would otherwise show as dates in 1970.
std::string when(Instant time) {
  return time < k_day ? "undated" : date_of(time) + " " + format_timestamp(time).substr(11, 5);
}

std::string percent(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "–";
}

Json test_link(const std::string& suite, const TestPath& test) {
  return {{"name", runner_spelling(test)},
          {"href", fmt::format("/test?suite={}&path={}", percent_encoded(suite), percent_encoded(test.text()))}};
}

Json links_of(std::span<const Link> links) {
  Json list = Json::array();
  for (const auto& link : links) {
    const bool safe = lower(link.url).starts_with("https://") || lower(link.url).starts_with("http://");
    list.push_back({{"name", link.title.empty() ? link.url : link.title}, {"href", safe ? link.url : ""}});
  }
  return list;
}

Json badge(std::string_view tone, std::string_view text) {
  return {{"tone", tone}, {"text", text}};
}

Json badge(Outcome outcome) {
  constexpr std::array k_tones{"quiet", "good", "warn", "bad"};
  constexpr std::array k_words{"Skipped", "Passed", "Flaky", "Failed"};
  return badge(k_tones.at(static_cast<std::size_t>(outcome)), k_words.at(static_cast<std::size_t>(outcome)));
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
