#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "server/dashboard/page.h"
#include "server/dashboard/values.h"
#include "service/browsing.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

Json figures_of(const TestHealth& test) {
  return {{"runs", test.runs},
          {"failures", test.failures},
          {"flakes", test.flakes},
          {"streak", test.failing_streak},
          {"broken", test.is_broken()},
          {"flake_rate", percent(test.flakes, test.runs)},
          {"failure_rate", percent(test.failures, test.runs)},
          {"flakiness", fmt::format("{:.2f}", test.flakiness())},
          {"mean", format_duration(test.mean())},
          {"longest", format_duration(test.longest)},
          {"total", format_duration(test.total)}};
}

Json quarantine_row(const Mark& mark) {
  Json row{{"pattern", mark.test},
           {"name", mark.test},
           {"href", ""},
           {"in_suite", mark.suite},
           {"by", mark.by},
           {"why", mark.why},
           {"since", when(mark.since)},
           {"passes", mark.passes},
           {"released", mark.removed_at == 0 ? "" : fmt::format("{}, by {}", when(mark.removed_at), mark.removed_by)}};
  if (is_test_path(mark.test) && !mark.suite.empty())
    row.update(test_link(mark.suite, TestPath::from_canonical(mark.test)));
  return row;
}

Json duration_chart(std::span<const TestRunLine> runs) {
  runs = runs.first(std::min<std::size_t>(runs.size(), 200));
  const auto unit = unit_for(std::ranges::max(runs, {}, &TestRunLine::duration).duration);
  Json labels = Json::array();
  std::vector<Series> series{{"Passed", "good"}, {"Flaky", "warn"}, {"Failed", "bad"}};
  for (const auto& run : std::views::reverse(runs)) {
    labels.push_back(when(run.time));
    for (std::size_t n = 0; n < series.size(); ++n)
      series[n].values.push_back(n + 1 == static_cast<std::size_t>(run.outcome)
                                     ? Json(static_cast<double>(run.duration) / unit.second)
                                     : Json());
  }
  return chart("bar", "Duration of its latest runs", "Run (UTC)", "Duration (" + unit.first + ")", labels, series);
}

}  // namespace

Page unhealthy_page(Visit& visit) {
  constexpr std::array k_labels{"Flaky", "Broken", "Most failing", "Longest", "Never failing"};
  constexpr std::array k_meanings{"They failed, and then passed on the same code.",
                                  "They failed in their last two runs or more, and have not passed since.",
                                  "By the number of runs in which they failed for good.", "By their mean time.",
                                  "Five runs or more, and no failure. By the time that they took in all."};
  Page page{.name = "tests", .title = "Unhealthy tests", .by_suite = true, .by_days = true};
  if (visit.suite().empty()) return page;
  const std::string kind = visit.request.parameter("list");
  const HealthIssue issue = kind.empty() ? HealthIssue::flaky : health_issue_named(kind);
  const auto index = static_cast<std::size_t>(issue);
  const HealthList list = visit.service.health.test_health({.suite = visit.suite(),
                                                            .issue = issue,
                                                            .period = {.days = visit.days()},
                                                            .limit = k_page_size,
                                                            .offset = visit.offset()});
  page.values = {{"period", fmt::format("{} to {}", date_of(list.from), date_of(list.before - 1))},
                 {"meaning", k_meanings.at(index)},
                 {"any", !list.rows.empty()},
                 {"pager", visit.pager(list.counts.at(index) > visit.offset() + k_page_size)}};
  for (std::size_t n = 0; n < k_labels.size(); ++n)
    page.values["tabs"].push_back(
        {{"name", k_labels.at(n)},
         {"count", list.counts.at(n)},
         {"current", n == index},
         {"href", visit.request.link_with({{"list", k_health_issue_names.at(n)}, {"page", ""}})}});
  const Quarantine quarantine(visit.service.health.marks(), visit.suite());
  for (const auto& row : list.rows) {
    Json values = figures_of(row.health);
    values.update(test_link(row.suite, row.path));
    values["quarantined"] = quarantine.covers(row.path);
    page.values["tests"].push_back(std::move(values));
  }
  return page;
}

Page test_page(Visit& visit) {
  const std::string suite = visit.suite();
  const TestPath asked = TestPath::parse(visit.request.parameter("path"));
  if (asked.empty()) throw NotFound("no test is named");
  const TestOverview overview = visit.service.read_after_learning(
      [&](Store store) { return overview_of_test(store, suite, asked, {.days = visit.days()}); });
  Page page{
      .name = "test", .title = runner_spelling(overview.path), .values = figures_of(overview.health), .by_days = true};
  page.values.update(
      {{"suite_name", suite},
       {"pattern", asked.text()},
       {"asked", runner_spelling(asked)},
       {"tags", overview.tags},
       {"any", !overview.runs.empty()},
       {"back", visit.request.link_with({})},
       {"period", fmt::format("{} to {}", date_of(overview.period.from), date_of(overview.period.before - 1))},
       {"is_quarantined", Quarantine(overview.quarantines, suite).covers(asked)},
       {"has_quarantines", !overview.quarantines.empty()},
       {"pager", visit.pager(overview.runs.size() > visit.offset() + k_page_size)}});
  for (const auto& mark : overview.quarantines) page.values["quarantines"].push_back(quarantine_row(mark));
  if (!overview.runs.empty()) page.values["chart"] = duration_chart(overview.runs);
  for (const auto& run : overview.runs | std::views::drop(visit.offset()) | std::views::take(k_page_size))
    page.values["history"].push_back({{"id", run.session},
                                      {"when", when(run.time)},
                                      {"branch", run.branch},
                                      {"flavor", run.flavor},
                                      {"badge", badge(run.outcome)},
                                      {"time", format_duration(run.duration)}});
  return page;
}

Page quarantine_page(Visit& visit) {
  auto marks = visit.service.health.marks();
  std::erase_if(marks, [](const Mark& mark) { return mark.tag != k_quarantine_tag; });
  std::ranges::sort(marks, {}, [](const Mark& mark) { return std::pair(mark.removed_at != 0, -mark.since); });
  const WorkspaceSettings settings = visit.service.admin.settings();
  Page page{.name = "quarantine",
            .title = "Quarantine",
            .values = {{"has_quarantines", !marks.empty()},
                       {"back", "/quarantine"},
                       {"release", settings.passes_to_release},
                       {"rate", settings.quarantine_flake_rate ? format_percent(*settings.quarantine_flake_rate) : ""},
                       {"pager", visit.pager(marks.size() > visit.offset() + k_page_size)}}};
  for (const auto& mark : marks | std::views::drop(visit.offset()) | std::views::take(k_page_size))
    page.values["quarantines"].push_back(quarantine_row(mark));
  return page;
}

Page change_quarantine(Visit& visit) {
  const Mark mark{.tag = k_quarantine_tag,
                  .test = visit.request.form("test"),
                  .suite = visit.request.form("suite"),
                  .by = visit.grant.holder,
                  .why = visit.request.form("reason")};
  if (visit.request.form("action") == "release") {
    visit.service.health.remove_marks({&mark, 1});
  } else {
    if (mark.test.empty() || mark.why.empty()) throw Error("a quarantine needs a test and a reason");
    visit.service.health.put_marks({&mark, 1});
  }
  return redirect_to(visit.request.form("back").starts_with("/test?") ? visit.request.form("back") : "/quarantine");
}

}  // namespace smart_tests
