#include "service/health_queries.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/sorted.h"
#include "service/suite_log.h"
#include "store/listings.h"
#include "store/reports.h"
#include "store/sessions.h"
#include "system/environment.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

std::vector<std::string> suites_asked(Store store, const std::optional<std::string>& suite) {
  if (suite && !find_suite(store, *suite)) throw NotFound("test suite '{}' is not in this store", *suite);
  return suite ? std::vector{*suite} : suite_names(store);
}

// For each catalog number, whether its path is `test` or lies below it.
std::vector<bool> numbers_below(const Catalog& catalog, const TestPath& test) {
  const std::string below = test.text() + "#";
  return catalog.numbers_where([&](std::string_view text) { return text == test.text() || text.starts_with(below); });
}

}  // namespace

HealthList list_health(Store store, const HealthQuestion& question) {
  HealthList list{.counts = std::vector<std::size_t>(k_health_issue_names.size())};
  std::map<std::string, SuiteLog> logs;
  for (const auto& suite : suites_asked(store, question.suite)) {
    if (auto log = SuiteLog::open(store, suite))
      list.latest_run = std::max(list.latest_run, logs.emplace(suite, std::move(*log)).first->second.latest());
  }
  const RunFilter filter = filter_for(question.period, list.latest_run.value_or(now()));
  list.from = filter.from;
  list.before = filter.before;
  const TestPatterns only = question.test.empty() ? TestPatterns() : TestPatterns({&question.test, 1});
  for (auto& [suite, log] : logs) {
    const HealthTally tally = log.tally(filter);
    for (TestNumber number = 0; number < tally.tests().size(); ++number) {
      const TestHealth& test = tally.tests()[number];
      if (test.runs == 0 || (!only.empty() && only.touching(log.catalog().path(number)).empty())) continue;
      for (std::size_t kind = 0; kind < list.counts.size(); ++kind)
        list.counts[kind] += has_issue(test, static_cast<HealthIssue>(kind)) ? 1 : 0;
      if (has_issue(test, question.issue))
        list.rows.push_back({.suite = suite, .path = log.catalog().path(number), .health = test});
    }
  }
  const auto first = static_cast<std::ptrdiff_t>(std::min(question.offset, list.rows.size()));
  const auto last = first + static_cast<std::ptrdiff_t>(std::min(question.limit, list.rows.size() - first));
  std::ranges::partial_sort(list.rows, list.rows.begin() + last, [&](const HealthRow& one, const HealthRow& other) {
    const auto mine = severity(one.health, question.issue);
    const auto theirs = severity(other.health, question.issue);
    return mine != theirs ? mine > theirs : std::tie(one.suite, one.path) < std::tie(other.suite, other.path);
  });
  list.rows = {list.rows.begin() + first, list.rows.begin() + last};
  return list;
}

ResultList list_results(Store store, const ResultQuestion& question) {
  std::map<std::string, std::pair<Catalog, std::vector<bool>>> suites;
  for (const auto& suite : suites_asked(store, question.suite)) {
    Catalog catalog(store, find_suite(store, suite).value_or(0));
    auto wanted = numbers_below(catalog, question.test);
    if (contains(wanted, true)) suites.try_emplace(suite, std::move(catalog), std::move(wanted));
  }
  ResultList list;
  for (const auto& line : list_sessions(store, {.branch = question.branch.value_or(""), .limit = INT32_MAX})) {
    if (!suites.contains(line.suite) || line.started_at < question.from ||
        line.started_at >= question.before.value_or(INT64_MAX))
      continue;
    const auto& [catalog, wanted] = suites.at(line.suite);
    const RowId id = session_with_id(store, line.id).value_or(0);
    const SessionRecord record{.reports = reports_of(store, id, catalog, Outputs::omit, &wanted)};
    const auto tests = outcomes_of(record, {.depth = question.test.depth()});
    if (tests.empty() || tests.front().outcome != question.outcome.value_or(tests.front().outcome)) continue;
    if (list.total++ < question.offset || list.results.size() >= question.limit) continue;
    SessionResult& result = list.results.emplace_back(
        SessionResult{.session = load_session(store, id).session, .outcome = tests.front().outcome});
    result.session.change = {};
    auto reports = question.logs ? reports_of(store, id, catalog, Outputs::load, &wanted) : record.reports;
    std::ranges::stable_sort(reports, {},
                             [](const Report& report) { return std::pair(report.origin.upload, report.time); });
    for (const auto& report : reports) {
      append(result.report.cases, report.cases);
      if (!report.cases.empty()) result.report.time = report.time;
    }
  }
  return list;
}

SessionStats total_session_time(Store store, const StatsQuestion& question) {
  SessionStats stats;
  const Instant since = now() - (std::clamp<std::int64_t>(question.days, 0, 100'000) * k_day);
  for_each_timed_session(store, since, [&](const Session& session, Micros time) {
    if (std::ranges::includes(session.flavors, question.flavors))
      stats = {.count = stats.count + 1, .time = stats.time + time};
  });
  return stats;
}

std::vector<Trends> list_trends(Store store, const std::optional<std::string>& suite, const Period& period) {
  std::vector<Trends> all;
  for (const auto& name : suites_asked(store, suite)) {
    auto log = SuiteLog::open(store, name);
    if (!log) continue;
    RunFilter filter = filter_for({.days = period.days}, log->latest().value_or(0));
    filter.results = false;
    Trends& trends = all.emplace_back(Trends{.suite = name, .total = {.start = filter.from}});
    for (Instant day = filter.from; day < filter.before; day += k_day) trends.days.push_back({.start = day});
    log->for_each(filter, [&](const LoggedRun& run) {
      const RunSummary& summary = run.summary;
      trends.total.add(summary);
      trends.days.at((run.position - filter.from) / k_day).add(summary);
      trends.observation.add(summary);
      if (!summary.observation.saw_a_break()) return;
      ObservedFailure& failure =
          trends.observed_failures.emplace_back(ObservedFailure{.session = summary.session,
                                                                .time = run.position,
                                                                .branch = run.line,
                                                                .caught = !summary.observation.caught.empty()});
      for (const TestNumber number : summary.observation.missed) failure.missed.push_back(log->catalog().path(number));
    });
  }
  return all;
}

}  // namespace smart_tests
