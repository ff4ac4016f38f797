// The page that shows what the subsets of observed runs would have caught, missed and saved.

#include <algorithm>

#include "base/error.h"
#include "domain/test_patterns.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/trends.h"
#include "server/dashboard/values.h"

namespace smart_tests {
namespace {

Json failure_row(const ObservedFailure& run) {
  Json missed = Json::array();
  for (const auto& test : page_at(std::span(run.missed), 0)) {
    missed.push_back({{"name", runner_spelling(test)}, {"output_href", attempts_href(run.session, test)}});
  }
  return {{"href", job_href(run.session, run.caught ? run.first_caught : run.missed.at(0))},
          {"when", when(run.time)},
          {"branch", run.branch},
          {"badge", run.caught ? badge("good", "Caught") : badge("bad", "Missed")},
          {"missed", std::move(missed)},
          {"more", more_than(run.missed.size(), k_page_size)}};
}

}  // namespace

Page observation_page(Visit& visit) {
  Page page{.name = "observation", .title = "Observation", .by_suite = true, .by_period = true};
  if (Trends trends = trends_for(visit, visit.period()).value_or(Trends()); trends.observation.runs > 0) {
    const ObservationTotals& seen = trends.observation;
    auto& failures = trends.observed_failures;
    std::ranges::stable_partition(failures, [](const ObservedFailure& each) { return !each.caught; });
    const std::size_t offset = page_offset(visit.request);
    const Micros saved = seen.time - seen.selected_time;
    page.values = {{"period", describe_period(trends.total.start, trends.before)},
                   {"runs", seen.runs},
                   {"failing_runs", seen.failing_runs},
                   {"caught", seen.caught},
                   {"missed_runs", seen.failing_runs - seen.caught},
                   {"caught_share", percent(static_cast<double>(seen.caught), static_cast<double>(seen.failing_runs))},
                   {"any", seen.failing_runs > 0},
                   {"would_save", seen.time > 0 ? format_duration(saved) : "No durations"},
                   {"saved_share", seen.time > 0 ? percent(seconds_of(saved), seconds_of(seen.time)) : ""},
                   {"pager", pager_of(visit.request, "list", failures.size() > offset + k_page_size)}};
    for (const auto& each : page_at(std::span(failures), offset)) page.values["failures"].push_back(failure_row(each));
  }
  return page;
}

}  // namespace smart_tests
