#include "server/dashboard/trends.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/error.h"
#include "health/savings.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"
#include "service/health_queries.h"

namespace smart_tests {
namespace {

Json by_day(const Trends& trends, const std::function<Json(const RunTotals&)>& value) {
  Json values = Json::array();
  for (const auto& day : trends.days) values.push_back(value(day));
  return values;
}

Json dates_of(const Trends& trends) {
  return by_day(trends, [](const RunTotals& day) { return date_of(day.start); });
}

Micros mean_time(const RunTotals& day) {
  return day.runs == 0 ? 0 : day.time / static_cast<Micros>(day.runs);
}

// Such as "Up 12% from 40". `earlier_text` is `earlier` as the page shows it.
std::string describe_change(double current, double earlier, const std::string& earlier_text) {
  if (current == earlier) return "As in the period before";
  const std::string share = earlier > 0 && current >= 0 ? " " + percent(std::abs(current - earlier), earlier) : "";
  return fmt::format("{}{} from {}", current > earlier ? "Up" : "Down", share, earlier_text);
}

Json totals_of(const RunTotals& total, const RunTotals& earlier) {
  Json tiles = Json::array();
  const auto add = [&](const char* id, const char* name, const auto& figure, const auto& text) {
    const std::string change =
        describe_change(static_cast<double>(std::invoke(figure, total)),
                        static_cast<double>(std::invoke(figure, earlier)), text(std::invoke(figure, earlier)));
    tiles.push_back({{"id", id},
                     {"name", name},
                     {"value", text(std::invoke(figure, total))},
                     {"change", earlier.runs > 0 ? change : ""}});
  };
  const auto number = [](std::size_t count) { return std::to_string(count); };
  const auto time = [](Micros length) { return format_duration(length); };
  add("runs", "Runs", &RunTotals::runs, number);
  add("failed", "Failed", &RunTotals::failing_runs, number);
  add("flaky", "Had a flake", &RunTotals::flaky_runs, number);
  if (total.spent == 0) return tiles;
  add("time", "Test time", &RunTotals::time, time);
  add("mean", "Test time of a run", mean_time, time);
  add("saved", total.estimated == 0 ? "Time saved" : "Time saved (an estimate)", &RunTotals::saved, time);
  return tiles;
}

Json charts_of(const Trends& trends) {
  if (trends.days.empty()) return Json::array();
  const auto unit = unit_for(mean_time(std::ranges::max(trends.days, {}, mean_time)));
  const auto share = [&](std::size_t RunTotals::* part) {
    return by_day(trends, [&](const RunTotals& day) {
      return day.runs == 0 ? Json() : Json(100.0 * static_cast<double>(day.*part) / static_cast<double>(day.runs));
    });
  };
  Json charts{
      chart("bar", "Runs by day", "Day (UTC)", "Runs", dates_of(trends),
            {{"Passed", "good",
              by_day(trends, [](const RunTotals& day) { return day.runs - day.failing_runs - day.incomplete_runs; })},
             {"Incomplete", "warn", by_day(trends, [](const RunTotals& day) { return day.incomplete_runs; })},
             {"Failed", "bad", by_day(trends, [](const RunTotals& day) { return day.failing_runs; })}}),
      chart("line", "Runs that failed or flaked", "Day (UTC)", "Share of runs (%)", dates_of(trends),
            {{"Failed", "bad", share(&RunTotals::failing_runs)},
             {"Had a flake", "warn", share(&RunTotals::flaky_runs)}})};
  if (trends.total.spent == 0) return charts;
  charts.push_back(time_chart(trends));
  charts.push_back(chart("line", "Length of a run", "Day (UTC)", "Mean test time (" + unit.first + ")",
                         dates_of(trends), {{"Mean", "accent", by_day(trends, [&](const RunTotals& day) {
                                               return day.time == 0
                                                          ? Json()
                                                          : Json(static_cast<double>(mean_time(day)) / unit.second);
                                             })}}));
  return charts;
}

}  // namespace

std::optional<Trends> trends_for(Visit& visit, const Period& period) {
  return visit.service.read_after_learning([&](Store store) { return trends_of(store, visit.suite(), period); });
}

std::string saving_of(const RunTotals& total) {
  if (total.runs > 0 && total.spent == 0) return "No durations";
  return total.saved > 0 ? format_duration(total.saved) : "None yet";
}

Json time_chart(const Trends& trends) {
  if (trends.days.empty() || trends.total.spent == 0) return {};
  Micros most = 0;
  for (const auto& day : trends.days) most = std::max(most, day.spent + day.saved);
  const auto unit = unit_for(most);
  return chart("bar", "Time by day", "Day (UTC)", "Time (" + unit.first + ")", dates_of(trends),
               {{"Spent", "accent",
                 by_day(trends, [&](const RunTotals& day) { return static_cast<double>(day.spent) / unit.second; })},
                {"Saved", "good", by_day(trends, [&](const RunTotals& day) {
                   return static_cast<double>(std::max<Micros>(0, day.saved)) / unit.second;
                 })}});
}

Page trends_page(Visit& visit) {
  Page page{.name = "trends", .title = "Trends", .by_suite = true, .by_period = true};
  if (const auto found = trends_for(visit, visit.period())) {
    const Trends& trends = *found;
    const bool has_dates = !trends.days.empty();
    const Trends earlier =
        has_dates ? trends_for(visit, period_before(trends.total.start, trends.before)).value_or(Trends()) : Trends();
    page.values = {{"period", describe_period(trends.total.start, trends.before)},
                   {"has_dates", has_dates},
                   {"earlier", earlier.total.runs > 0 ? describe_period(earlier.total.start, earlier.before) : ""},
                   {"totals", totals_of(trends.total, earlier.total)},
                   {"charts", charts_of(trends)}};
    for (const auto& day : std::views::reverse(trends.days)) {
      if (day.runs > 0)
        page.values["days"].push_back({{"date", date_of(day.start)},
                                       {"runs", day.runs},
                                       {"failing", day.failing_runs},
                                       {"flaky", day.flaky_runs},
                                       {"time", format_recorded_time(day.time)},
                                       {"elapsed", format_recorded_time(day.elapsed)},
                                       {"saved", day.saved == 0 ? "–" : format_saving(day.saved, day.estimated == 0)}});
    }
  }
  return page;
}

}  // namespace smart_tests
