#include "server/dashboard/trends.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "health/savings.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"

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

std::vector<Trends> trends_for(Visit& visit) {
  return visit.suite().empty() ? std::vector<Trends>()
                               : visit.service.health.trends(visit.suite(), {.days = visit.days()});
}

Micros mean_time(const RunTotals& day) {
  return day.runs == 0 ? 0 : day.time / static_cast<Micros>(day.runs);
}

}  // namespace

std::string period_of(const Trends& trends) {
  return fmt::format("{} to {}", date_of(trends.total.start), date_of(trends.days.back().start));
}

Json time_chart(const Trends& trends) {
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
  Page page{.name = "trends", .title = "Trends", .by_suite = true, .by_days = true};
  for (const auto& trends : trends_for(visit)) {
    const auto unit = unit_for(mean_time(std::ranges::max(trends.days, {}, mean_time)));
    const auto share = [&](std::size_t RunTotals::* part) {
      return by_day(trends, [&](const RunTotals& day) {
        return day.runs == 0 ? Json() : Json(100.0 * static_cast<double>(day.*part) / static_cast<double>(day.runs));
      });
    };
    page.values["period"] = period_of(trends);
    page.values["charts"] = {
        time_chart(trends),
        chart("bar", "Runs by day", "Day (UTC)", "Runs", dates_of(trends),
              {{"Passed", "good",
                by_day(trends, [](const RunTotals& day) { return day.runs - day.failing_runs - day.incomplete_runs; })},
               {"Incomplete", "warn", by_day(trends, [](const RunTotals& day) { return day.incomplete_runs; })},
               {"Failed", "bad", by_day(trends, [](const RunTotals& day) { return day.failing_runs; })}}),
        chart("line", "Runs that failed or flaked", "Day (UTC)", "Share of runs (%)", dates_of(trends),
              {{"Failed", "bad", share(&RunTotals::failing_runs)},
               {"Had a flake", "warn", share(&RunTotals::flaky_runs)}}),
        chart("line", "Length of a run", "Day (UTC)", "Mean test time (" + unit.first + ")", dates_of(trends),
              {{"Mean", "accent", by_day(trends, [&](const RunTotals& day) {
                  return day.runs == 0 ? Json() : Json(static_cast<double>(mean_time(day)) / unit.second);
                })}})};
    for (const auto& day : std::views::reverse(trends.days)) {
      if (day.runs > 0)
        page.values["days"].push_back({{"date", date_of(day.start)},
                                       {"runs", day.runs},
                                       {"failing", day.failing_runs},
                                       {"flaky", day.flaky_runs},
                                       {"time", format_duration(day.time)},
                                       {"elapsed", day.elapsed == 0 ? "–" : format_duration(day.elapsed)},
                                       {"saved", format_saving(day.saved, day.estimated == 0)}});
    }
  }
  return page;
}

Page observation_page(Visit& visit) {
  constexpr std::size_t k_most_missed = 100;
  Page page{.name = "observation", .title = "Observation", .by_suite = true, .by_days = true};
  for (auto& trends : trends_for(visit)) {
    const ObservationTotals& seen = trends.observation;
    if (seen.runs == 0) continue;
    page.values = {{"period", period_of(trends)},
                   {"runs", seen.runs},
                   {"failing_runs", seen.failing_runs},
                   {"caught", seen.caught},
                   {"missed_runs", seen.failing_runs - seen.caught},
                   {"caught_share", percent(static_cast<double>(seen.caught), static_cast<double>(seen.failing_runs))},
                   {"any", seen.failing_runs > 0},
                   {"would_save", format_duration(seen.time - seen.selected_time)},
                   {"saved_share", percent(seconds_of(seen.time - seen.selected_time), seconds_of(seen.time))}};
    auto& failures = trends.observed_failures;
    std::ranges::stable_partition(failures, [](const ObservedFailure& each) { return !each.caught; });
    page.values["pager"] = visit.pager(failures.size() > visit.offset() + k_page_size);
    for (const auto& each : failures | std::views::drop(visit.offset()) | std::views::take(k_page_size)) {
      Json missed = Json::array();
      for (const auto& test : each.missed | std::views::take(k_most_missed))
        missed.push_back(test_link(trends.suite, test));
      page.values["failures"].push_back(
          {{"id", each.session},
           {"when", when(each.time)},
           {"branch", each.branch},
           {"badge", each.caught ? badge("good", "Caught") : badge("bad", "Missed")},
           {"missed", std::move(missed)},
           {"more", each.missed.size() > k_most_missed ? Json(each.missed.size() - k_most_missed) : Json()}});
    }
  }
  return page;
}

}  // namespace smart_tests
