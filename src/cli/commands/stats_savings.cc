#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/output/table.h"
#include "cli/values.h"
#include "domain/json.h"
#include "execute/context.h"
#include "health/savings.h"
#include "system/console.h"

namespace smart_tests {
namespace {

Json totals_json(const RunTotals& totals) {
  return {{"from", date_of(totals.start)},
          {"runs", totals.runs},
          {"failing_runs", totals.failing_runs},
          {"incomplete_runs", totals.incomplete_runs},
          {"flaky_runs", totals.flaky_runs},
          {"test_seconds", seconds_of(totals.time)},
          {"elapsed_seconds", seconds_of(totals.elapsed)},
          {"saved_seconds", seconds_of(totals.saved)},
          {"estimated_saved_seconds", seconds_of(totals.estimated)}};
}

Json trends_json(const Trends& trends) {
  const ObservationTotals& seen = trends.observation;
  Json json{{"suite", trends.suite}, {"days", Json::array()}};
  json.update(totals_json(trends.total));
  if (trends.days.empty()) json["from"] = nullptr;
  json["observation"] = {{"runs", seen.runs},
                         {"failing_runs", seen.failing_runs},
                         {"caught", seen.caught},
                         {"test_seconds", seconds_of(seen.time)},
                         {"selected_seconds", seconds_of(seen.selected_time)},
                         {"misses", Json::array()}};
  for (const auto& failure : trends.observed_failures) {
    for (std::size_t n = 0; n < failure.missed_in.size(); ++n)
      json["observation"]["misses"].push_back(
          {{"session", failure.missed_in[n]}, {"test", runner_spelling(failure.missed[n])}});
  }
  for (const auto& day : trends.days) json["days"].push_back(totals_json(day));
  return json;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  Json json = Json::array();
  TableRows rows{
      {"Suite", "Since", "Runs", "Failing", "Test time", "Elapsed", "Time saved", "Observed failing runs", "Caught"}};
  for (const auto& trends : context.service().health.trends(arguments.value("--test-suite"), period_of(arguments))) {
    const RunTotals& total = trends.total;
    json.push_back(trends_json(trends));
    rows.push_back({trends.suite, trends.days.empty() ? "undated" : date_of(total.start), std::to_string(total.runs),
                    std::to_string(total.failing_runs), total.time == 0 ? "not timed" : format_duration(total.time),
                    total.elapsed == 0 ? "not timed" : format_duration(total.elapsed),
                    format_saving(total.saved, total.estimated == 0), std::to_string(trends.observation.failing_runs),
                    std::to_string(trends.observation.caught)});
  }
  print(arguments.has("--json") ? json_text(json, 2) + "\n" : markdown_table(std::move(rows)));
  return 0;
}

}  // namespace

Command stats_savings_command() {
  return {.name = "savings",
          .help = "Show the time saved, and what observed subsets would have caught",
          .options = {{"--test-suite", "NAME", "Only this suite"},
                      {"--days", "DAYS", "How far back from the latest run (30)"},
                      {"--month", "YYYY-MM", "In its place: a calendar month, in UTC"},
                      {"--json", "", "Print JSON, with each day and each miss"}},
          .run = run};
}

}  // namespace smart_tests
