#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/simulations.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"

namespace smart_tests {
namespace {

Json curve_of(std::vector<double> times) {
  std::ranges::sort(times);
  Json points = Json::array();
  for (int step = 0; step <= 100; ++step) {
    const auto shown = std::ranges::upper_bound(times, (step / 100.0) + 1e-9) - times.begin();
    points.push_back(
        {{"x", step}, {"y", std::round(1000.0 * static_cast<double>(shown) / static_cast<double>(times.size())) / 10}});
  }
  return points;
}

// The advice marks options with backticks, as in Markdown.
Json phrases_of(const std::string& advice) {
  Json phrases = Json::array();
  for (const auto phrase : split(advice, "`"))
    phrases.push_back({{"words", phrase}, {"is_code", phrases.size() % 2 == 1}});
  return phrases;
}

Json latest_misses(const std::string& suite, const GoalScore& score) {
  constexpr std::size_t k_most_shown = 20;
  Json rows = Json::array();
  for (const auto& miss : score.misses | std::views::reverse | std::views::take(k_most_shown)) {
    rows.push_back(test_link(suite, miss.test));
    rows.back().update({{"build", miss.build}, {"build_href", build_href(miss.build)}});
  }
  return rows;
}

void add_results(const Visit& visit, const Simulation& simulation, Json& values) {
  const auto breaks = static_cast<double>(simulation.breaks);
  Json points = Json::array();
  Json& goals = values["goals"];
  for (const auto& score : simulation.goals) {
    const std::size_t caught = simulation.breaks - score.misses.size();
    const double saved = std::max(0.0, simulation.total_seconds - score.selected_seconds);
    const std::string goal = format_percent(score.goal.share);
    if (goal == visit.request.parameter("goal") + "%" || (score.goal.share == 0.9 && !values.contains("start")))
      values["start"] = goals.size();
    goals.push_back({{"goal", goal},
                     {"misses", latest_misses(visit.suite(), score)},
                     {"caught", percent(static_cast<double>(caught), breaks)},
                     {"missed", score.misses.size()},
                     {"time", percent(score.selected_seconds, simulation.total_seconds)},
                     {"saved", percent(saved, simulation.total_seconds)},
                     {"saved_time", simulation.is_timed ? format_duration(std::llround(saved * k_second)) : "–"},
                     {"untrained", score.untrained_runs}});
    points.push_back({{"x", 100 * score.selected_seconds / simulation.total_seconds},
                      {"y", breaks > 0 ? 100 * static_cast<double>(caught) / breaks : 100}});
  }
  values.update({{"last", goals.size() - 1},
                 {"has_results", true},
                 {"is_timed", simulation.is_timed},
                 {"advice", phrases_of(simulation.advice)},
                 {"basis", fmt::format("A replay of {}: {}, and {}.", counted(simulation.sessions, "session"),
                                       counted(simulation.full_runs, "full run"), counted(simulation.breaks, "break"))},
                 {"too_few", simulation.breaks < k_fewest_breaks_to_judge}});
  std::vector<Series> series{{"Confidence goals", "good", std::move(points)}};
  constexpr std::array<std::pair<const char*, const char*>, k_rankers> k_orders{{{"Our order", "accent"},
                                                                                 {"Recent failures first", "warn"},
                                                                                 {"Quickest first", "other"},
                                                                                 {"Random order", "quiet"}}};
  for (std::size_t n = 0; n < k_rankers && !simulation.time_to_catch.front().empty(); ++n)
    series.push_back({k_orders.at(n).first, k_orders.at(n).second, curve_of(simulation.time_to_catch.at(n))});
  values["chart"] =
      chart("curve", simulation.is_timed ? "Breaks caught against test time" : "Breaks caught against tests run",
            simulation.is_timed ? "Test time (%)" : "Tests run (%)", "Breaks caught (%)", {}, series);
}

}  // namespace

Page simulate_page(Visit& visit) {
  Page page{.name = "simulate", .title = "Simulate", .by_suite = true};
  const std::string suite = visit.suite();
  if (!contains(visit.suites, suite)) return page;
  const auto state =
      visit.simulations.look(visit.grant.workspace, suite,
                             visit.service.in(Access::read, [&](Store store) { return results_version(store, suite); }),
                             visit.rules_for(suite));
  page.values = {{"replaying", state.replaying}, {"done", std::lround(100 * state.done)}, {"has_suite", true}};
  page.is_live = state.replaying;
  if (state.last) page.values["problem"] = state.last->error;
  if (state.last && state.last->full_runs > 0) add_results(visit, *state.last, page.values);
  return page;
}

}  // namespace smart_tests
