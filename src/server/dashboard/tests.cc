// The lists of a suite's tests by their health, and the page of one test.

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "health/savings.h"
#include "server/dashboard/attempts.h"
#include "server/dashboard/explain.h"
#include "server/dashboard/links.h"
#include "server/dashboard/page.h"
#include "server/dashboard/quarantine.h"
#include "server/dashboard/tables.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

constexpr Column figure(HealthColumn column, std::string_view heading) {
  return {.key = k_health_column_names.at(static_cast<std::size_t>(column)),
          .heading = heading,
          .is_figure = true,
          .largest_first = true};
}

// A HealthColumn is an index into this.
constexpr std::array k_columns{
    Column{.key = "name", .heading = "Test"},     figure(HealthColumn::runs, "Runs"),
    figure(HealthColumn::failures, "Failures"),   figure(HealthColumn::streak, "In a row"),
    figure(HealthColumn::flakes, "Flakes"),       figure(HealthColumn::flake_rate, "Flake rate"),
    figure(HealthColumn::flakiness, "Flakiness"), figure(HealthColumn::mean, "Mean time")};

struct TestList {
  std::string_view key;
  std::string_view label;
  std::string_view meaning;
  HealthIssue issue;
};

// Every test that has run is among the longest, so that list also serves as the list of all.
constexpr std::array k_lists{
    TestList{"flaky", "Flaky", "They failed, and then passed on the same code.", HealthIssue::flaky},
    TestList{"broken", "Broken", "They failed in their last two runs or more, and have not passed since.",
             HealthIssue::broken},
    TestList{"most-failing", "Most failing", "By the number of runs in which they failed for good.",
             HealthIssue::most_failing},
    TestList{"longest", "Longest", "By their mean time.", HealthIssue::longest},
    TestList{"never-failing", "Never failing", "Five runs or more, and no failure. By the time that they took in all.",
             HealthIssue::never_failing},
    TestList{"all", "All", "Every test that ran in this period.", HealthIssue::longest}};

const TestList& list_asked(const Request& request) {
  const std::string key = request.parameter("list");
  if (key.empty()) return trim(request.parameter("q")).empty() ? k_lists.front() : k_lists.back();
  const auto* list = std::ranges::find(k_lists, key, &TestList::key);
  if (list == k_lists.end()) throw Error("there is no such list");
  return *list;
}

Json figures_of(const TestHealth& test) {
  return {{"runs", test.runs},
          {"failures", test.failures},
          {"flakes", test.flakes},
          {"streak", test.failing_streak},
          {"broken", test.is_broken()},
          {"flake_rate", percent(test.flakes, test.runs)},
          {"failure_rate", percent(test.failures, test.runs)},
          {"flakiness", fmt::format("{:.2f}", test.flakiness())},
          {"mean", format_recorded_time(test.mean())},
          {"longest", test.total > 0 ? format_duration(test.longest) : ""},
          {"total", test.total > 0 ? format_duration(test.total) : ""}};
}

Json duration_chart(std::span<const TestRunLine> runs) {
  runs = runs.first(std::min<std::size_t>(runs.size(), 200));
  const auto unit = unit_for(std::ranges::max(runs, {}, &TestRunLine::duration).duration);
  const bool has_dates = std::ranges::all_of(runs, is_dated, &TestRunLine::time);
  Json labels = Json::array();
  std::vector<Series> series{{"Passed", "good"}, {"Flaky", "warn"}, {"Failed", "bad"}};
  for (const auto& run : std::views::reverse(runs)) {
    labels.push_back(has_dates ? when(run.time) : std::to_string(labels.size() + 1));
    for (std::size_t n = 0; n < series.size(); ++n)
      series[n].values.push_back(n + 1 == static_cast<std::size_t>(run.outcome)
                                     ? Json(static_cast<double>(run.duration) / unit.second)
                                     : Json());
  }
  return chart("bar", "Duration of its latest runs", has_dates ? "Run (UTC)" : "Run", "Duration (" + unit.first + ")",
               labels, series);
}

// `asked` may be one case of a file whose other cases failed, so a few runs are searched.
Json latest_failure(Visit& visit, const TestPath& asked, std::span<const TestRunLine> runs) {
  constexpr std::size_t k_most_searched = 10;
  const auto has_failure = [](const TestRunLine& run) { return run.outcome > Outcome::passed; };
  for (const auto& run : runs | std::views::filter(has_failure) | std::views::take(k_most_searched)) {
    Json failure = last_failure_in(visit, run.session, asked);
    if (failure.is_null()) continue;
    failure.update({{"when", when_in_utc(run.time)}, {"output_href", attempts_href(run.session, asked)}});
    return failure;
  }
  return {};
}

Json latest_selection(Visit& visit, const TestPath& test) {
  try {
    return explanation_values(visit.service.health.explain(
        {.test = test.text(), .suite = visit.suite(), .branch = visit.request.parameter("branch")}));
  } catch (const NotFound&) {
    return {};  // The suite has no subset, or its latest did not list this test.
  }
}

}  // namespace

Page tests_page(Visit& visit) {
  const Request& request = visit.request;
  Page page{.name = "tests", .title = "Tests", .by_suite = true, .by_period = true};
  if (visit.suite().empty()) return page;
  const TestList& shown = list_asked(request);
  auto sorting = sorting_asked(request, k_columns);
  if (!sorting && &shown == &k_lists.back()) sorting = Sorting();
  const HealthList list = visit.service.health.test_health(
      {.suite = visit.suite(),
       .issue = shown.issue,
       .period = visit.period(),
       .limit = k_page_size,
       .offset = page_offset(request),
       .search = request.parameter("q"),
       .order = sorting ? std::optional(static_cast<HealthColumn>(sorting->column)) : std::nullopt,
       .is_ascending = sorting && sorting->is_ascending});
  const auto count_of = [&](const TestList& each) { return list.counts.at(static_cast<std::size_t>(each.issue)); };
  page.values = {{"period", describe_period(list.from, list.before)},
                 {"meaning", shown.meaning},
                 {"search", search_form(request, "list")},
                 {"headings", headings_of(request, "list", k_columns, sorting)},
                 {"any", !list.rows.empty()},
                 {"pager", pager_of(request, "list", count_of(shown) > page_offset(request) + k_page_size)}};
  for (const auto& each : k_lists) {
    page.values["tabs"].push_back(
        {{"name", each.label},
         {"count", count_of(each)},
         {"current", &each == &shown},
         {"href", request.link_with({{"list", std::string(each.key)}, {"page", ""}, {"sort", ""}, {"order", ""}})}});
  }
  const Quarantine quarantine(visit.service.health.marks(), visit.suite());
  for (const auto& row : list.rows) {
    Json values = figures_of(row.health);
    values.update(test_link(row.suite, row.path));
    values.update({{"quarantined", quarantine.covers(row.path)},
                   {"found", row.found.empty() ? Json() : test_link(row.suite, row.found)}});
    page.values["tests"].push_back(std::move(values));
  }
  return page;
}

Page test_page(Visit& visit) {
  const std::string suite = visit.suite();
  const TestPath asked = visit.test();
  const TestOverview overview = visit.service.read_after_learning(
      [&](Store store) { return overview_of_test(store, suite, asked, visit.period()); });
  const std::size_t offset = page_offset(visit.request);
  Page page{.name = "test", .title = runner_spelling(asked), .values = figures_of(overview.health), .by_period = true};
  page.values.update(quarantine_values(visit.request, overview.quarantines));
  page.values.update({{"suite_name", suite},
                      {"pattern", asked.text()},
                      {"holder", overview.path == asked ? Json() : test_link(suite, overview.path)},
                      {"tags", overview.tags},
                      {"any", offset < overview.runs.size()},
                      {"period", describe_period(overview.period.from, overview.period.before)},
                      {"is_quarantined", Quarantine(overview.quarantines, suite).covers(asked)},
                      {"failure", latest_failure(visit, asked, overview.runs)},
                      {"explanation", latest_selection(visit, asked)},
                      {"pager", pager_of(visit.request, "runs-of-test", overview.runs.size() > offset + k_page_size)}});
  if (overview.health.total > 0) page.values["chart"] = duration_chart(overview.runs);
  for (const auto& run : page_at(std::span(overview.runs), offset)) {
    page.values["history"].push_back(
        {{"href", job_href(run.session, overview.path)},
         {"output_href", run.outcome > Outcome::passed ? attempts_href(run.session, overview.path) : ""},
         {"when", when(run.time)},
         {"branch", run.branch},
         {"flavor", run.flavor},
         {"badge", badge(run.outcome)},
         {"time", overview.health.total > 0 ? format_duration(run.duration) : "–"}});
  }
  return page;
}

}  // namespace smart_tests
