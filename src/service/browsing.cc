#include "service/browsing.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "base/sorted.h"
#include "domain/name_search.h"
#include "domain/token.h"
#include "service/build_reports.h"
#include "service/databases.h"
#include "service/lookup.h"
#include "service/marking.h"
#include "service/remarks.h"
#include "service/steered_plans.h"
#include "service/suite_history.h"
#include "service/suite_log.h"
#include "store/attachments.h"
#include "store/builds.h"
#include "store/listings.h"
#include "store/marks.h"
#include "store/reports.h"
#include "store/source_maps.h"
#include "system/environment.h"

namespace smart_tests {

namespace {

bool is_in_catalog(const Catalog& catalog, const TestPath& test) {
  return contains(catalog.numbers_where([&](std::string_view text) { return text == test.text(); }), true);
}

}  // namespace

std::vector<std::string> suites_by_recency(Store store) {
  std::vector<std::pair<Instant, std::string>> found;
  for (auto& suite : suite_names(store)) {
    if (const auto log = SuiteLog::open(store, suite)) found.emplace_back(-log->latest().value_or(0), std::move(suite));
  }
  std::ranges::sort(found);
  std::vector<std::string> suites;
  suites.reserve(found.size());
  for (auto& [time, suite] : found) suites.push_back(std::move(suite));
  return suites;
}

Rules stored_rules(Store store, const std::string& suite) {
  return source_map_head(store, find_suite(store, suite).value_or(0)).value_or(SourceMap()).rules;
}

std::vector<std::string> months_with_runs(Store store, const std::string& suite) {
  const auto log = SuiteLog::open(store, suite);
  const auto first = log ? log->first_from(k_day) : std::nullopt;
  return log && first ? months_between(*first, log->latest().value_or(0)) : std::vector<std::string>();
}

std::string results_version(Store store, const std::string& suite) {
  const RowId id = find_suite(store, suite).value_or(0);
  return fmt::format("{} {}", latest_report_id(store, id), session_count(store, id));
}

std::vector<std::string> known_flavors(Store store) {
  return flavor_labels(store);
}

std::string attachment_of(Store store, PublicId session, std::int64_t index) {
  auto text = attachment_text(store, require_session(store, {.id = session}).id, index);
  if (!text) throw NotFound("the session has no such attachment");
  return std::move(*text);
}

SessionPlace place_of_session(Store store, PublicId session, bool has_results) {
  const StoredSession stored = require_session(store, {.id = session});
  const Remarks remarks(store, stored.build, stored.session.build.name);
  return {.build = stored.build, .remark = remarks.on_session(session, stored.session.started_at, has_results)};
}

BuildReport browse_build(Store store, const std::string& name, std::optional<RowId> row) {
  // Rows are numbered across workspaces, so one is only trusted if this workspace has it.
  if (row && !contains(builds_named(store, name), *row)) throw NotFound("there is no such build");
  return report_on_build(store, {.build = name}, row);
}

std::map<TestPath, Outcome> outcomes_in_run(Store store, PublicId session, std::span<const TestPath> tests) {
  const StoredSession stored = require_session(store, {.id = session});
  auto log = SuiteLog::open(store, stored.session.suite);
  const auto run = log ? log->run_of(stored.session, stored.build) : std::nullopt;
  std::map<TestPath, Outcome> outcomes;
  if (!log || !run) return outcomes;
  const std::set<TestPath> wanted(tests.begin(), tests.end());
  for (std::size_t n = 0; n < run->results.tests.size(); ++n) {
    if (const TestPath& path = log->catalog().path(run->results.tests[n]); wanted.contains(path))
      outcomes[path] = run->results.outcomes[n];
  }
  return outcomes;
}

TestOverview overview_of_test(Store store, const std::string& suite, const TestPath& test, const Period& period) {
  auto log = SuiteLog::open(store, suite);
  if (!log) throw NotFound("test suite '{}' has no results", suite);
  if (!is_in_catalog(log->catalog(), test)) {
    if (const PatternCheck check = check_test_pattern(store, suite, test.text()); check.is_unknown)
      throw NotFound("suite {} has no test {}{}", suite, runner_spelling(test), did_you_mean(check.nearest));
  }
  TestOverview overview{.path = log->granularity().test_of(test),
                        .period = filter_for(period, log->latest().value_or(0))};
  const TestNumber number = log->catalog().number_of(overview.path);
  HealthTally tally;
  log->for_each(overview.period, [&](const LoggedRun& run) {
    const auto n = static_cast<std::size_t>(std::ranges::find(run.results.tests, number) - run.results.tests.begin());
    if (n == run.results.tests.size()) return;
    const TestRunLine& line = overview.runs.emplace_back(TestRunLine{.session = run.summary.session,
                                                                     .time = time_of(run),
                                                                     .branch = run.line,
                                                                     .flavor = run.flavor,
                                                                     .outcome = run.results.outcomes[n],
                                                                     .duration = run.results.durations[n]});
    tally.add(
        {.flavor = run.flavor, .results = {.tests = {0}, .outcomes = {line.outcome}, .durations = {line.duration}}});
  });
  if (!tally.tests().empty()) overview.health = tally.tests().front();
  const History history = SuiteHistory(store, find_suite(store, suite).value_or(0)).at(log->granularity());
  const auto index = history.index_of(overview.path);
  overview.tags = Tagger(with_marks(store, stored_rules(store, suite), suite))
                      .tags_of(overview.path, index ? history.tests()[*index].tags.value() : Tags())
                      .any;
  for (auto& mark : all_marks(store)) {
    if (mark.tag == k_quarantine_tag && (mark.suite.empty() || mark.suite == suite) &&
        !TestPatterns({&mark.test, 1}).touching(overview.path).empty())
      overview.quarantines.push_back(std::move(mark));
  }
  return overview;
}

}  // namespace smart_tests
