#include "service/health_queries.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/sorted.h"
#include "domain/name_search.h"
#include "service/case_results.h"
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

// For each test that the search finds, the case through which it is found. That is empty if the test's own name fits.
std::map<TestNumber, TestPath> search_tests(SuiteLog& log, const NameSearch& search) {
  const auto matches = log.catalog().numbers_where([&](std::string_view text) { return search.matches(text); });
  std::map<TestNumber, TestPath> found;
  for (TestNumber number = 1; number < matches.size(); ++number) {
    if (!matches[number]) continue;
    const TestPath path = log.catalog().path(number);
    const TestPath test = log.granularity().test_of(path);
    found.try_emplace(log.catalog().number_of(test), search.matches(test.text()) ? TestPath() : path);
  }
  return found;
}

bool comes_before(const HealthRow& one, const HealthRow& other, const HealthQuestion& question) {
  const auto key = [&](const HealthRow& row) {
    return question.order ? std::pair(figure_in(row.health, *question.order), 0.0)
                          : severity(row.health, question.issue);
  };
  if (key(one) != key(other)) return question.is_ascending ? key(one) < key(other) : key(one) > key(other);
  const bool is_reversed = question.order == HealthColumn::name && !question.is_ascending;
  const auto order = std::tie(one.suite, one.path) <=> std::tie(other.suite, other.path);
  return is_reversed ? order > 0 : order < 0;
}

void add_rows(const std::string& suite, SuiteLog& log, const RunFilter& filter, const HealthQuestion& question,
              HealthList& list) {
  const TestPatterns only = question.test.empty() ? TestPatterns() : TestPatterns({&question.test, 1});
  const NameSearch search(question.search);
  auto found = search.empty() ? std::map<TestNumber, TestPath>() : search_tests(log, search);
  const HealthTally tally = log.tally(filter);
  for (TestNumber number = 0; number < tally.tests().size(); ++number) {
    const TestHealth& test = tally.tests()[number];
    if (test.runs == 0 || (!search.empty() && !found.contains(number)) ||
        (!only.empty() && only.touching(log.catalog().path(number)).empty()))
      continue;
    for (std::size_t kind = 0; kind < list.counts.size(); ++kind)
      list.counts[kind] += has_issue(test, static_cast<HealthIssue>(kind)) ? 1 : 0;
    if (has_issue(test, question.issue))
      list.rows.push_back({.suite = suite,
                           .path = log.catalog().path(number),
                           .health = test,
                           .found = search.empty() ? TestPath() : found[number]});
  }
}

ObservedFailure observed_failure(SuiteLog& log, const LoggedRun& run) {
  const Observation& seen = run.summary.observation;
  ObservedFailure failure{
      .session = run.summary.session, .time = time_of(run), .branch = run.line, .caught = !seen.caught.empty()};
  failure.missed.reserve(seen.missed.size());
  for (const TestNumber number : seen.missed) failure.missed.push_back(log.catalog().path(number));
  if (failure.caught) failure.first_caught = log.catalog().path(seen.caught.front());
  return failure;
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
  for (auto& [suite, log] : logs) add_rows(suite, log, filter, question, list);
  const auto first = static_cast<std::ptrdiff_t>(std::min(question.offset, list.rows.size()));
  const auto last = first + static_cast<std::ptrdiff_t>(std::min(question.limit, list.rows.size() - first));
  std::ranges::partial_sort(list.rows, list.rows.begin() + last, [&](const HealthRow& one, const HealthRow& other) {
    return comes_before(one, other, question);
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

std::optional<Trends> trends_of(Store store, const std::string& suite, const Period& period) {
  auto log = SuiteLog::open(store, suite);
  if (!log) return std::nullopt;
  RunFilter filter = filter_for(period, log->latest().value_or(0));
  if ((filter.before / k_day) - (filter.from / k_day) > k_longest_period)
    throw Error("a period must be from 1 to {} days", k_longest_period);
  filter.results = false;
  Trends trends{.suite = suite, .total = {.start = filter.from}, .before = filter.before};
  for (Instant day = filter.from; day < filter.before && is_dated(filter.before - 1); day += k_day)
    trends.days.push_back({.start = day});
  log->for_each(filter, [&](const LoggedRun& run) {
    const RunSummary& summary = run.summary;
    trends.total.add(summary);
    if (is_dated(time_of(run))) trends.days.at((run.position - filter.from) / k_day).add(summary);
    trends.observation.add(summary);
    if (summary.observation.saw_a_break()) trends.observed_failures.push_back(observed_failure(*log, run));
  });
  return trends;
}

std::vector<Trends> list_trends(Store store, const std::optional<std::string>& suite, const Period& period) {
  std::vector<Trends> all;
  for (const auto& name : suites_asked(store, suite)) {
    auto trends = trends_of(store, name, period);
    if (!trends) continue;
    for (auto& failure : trends->observed_failures) {
      if (!failure.caught) failure.missed_in = sessions_with_results(store, failure.session, failure.missed);
    }
    all.push_back(std::move(*trends));
  }
  return all;
}

}  // namespace smart_tests
