#pragma once

// The calls that tell how builds and tests are doing, and those that tag tests or put them in quarantine.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/describe.h"
#include "domain/mark.h"
#include "domain/queue.h"
#include "domain/rules.h"
#include "health/health_issues.h"
#include "health/periods.h"
#include "health/trends.h"
#include "service/calls/call.h"
#include "service/calls/reports.h"
#include "verdict/verdict.h"

namespace smart_tests {

struct HealthQuestion {
  std::optional<std::string> suite;
  HealthIssue issue = HealthIssue::flaky;
  Period period;
  std::string test;  // A pattern of tests, or empty for all tests.
  std::size_t limit = 50;
  std::size_t offset = 0;
  std::string search;  // A part of the name of a test, or of one of its cases.
  std::optional<HealthColumn> order;
  bool is_ascending = false;
};
DESCRIBE_FIELDS(HealthQuestion, suite, issue, period, test, limit, offset, search, order, is_ascending);

struct HealthRow {
  std::string suite;
  TestPath path;
  TestHealth health;
  TestPath found;  // The case that the search has matched, if the test's own name does not.
};
DESCRIBE_FIELDS(HealthRow, suite, path, health, found);

struct HealthList {
  Instant from = 0;
  Instant before = 0;
  std::optional<Instant> latest_run;
  std::vector<std::size_t> counts;  // How many tests have each HealthIssue.
  std::vector<HealthRow> rows;      // Worst first.
};
DESCRIBE_FIELDS(HealthList, from, before, latest_run, counts, rows);

struct ResultQuestion {
  TestPath test;
  std::optional<std::string> suite;
  std::optional<std::string> branch;
  std::optional<Outcome> outcome;
  std::optional<Instant> from;
  std::optional<Instant> before;
  std::size_t limit = 50;
  std::size_t offset = 0;
  bool logs = false;
};
DESCRIBE_FIELDS(ResultQuestion, test, suite, branch, outcome, from, before, limit, offset, logs);

// The result of one test in one session.
struct SessionResult {
  Session session;
  Outcome outcome = Outcome::skipped;
  Report report;  // It has a case for each attempt at the test.
};
DESCRIBE_FIELDS(SessionResult, session, outcome, report);

struct ResultList {
  std::size_t total = 0;
  std::vector<SessionResult> results;  // Newest first.
};
DESCRIBE_FIELDS(ResultList, total, results);

struct GateQuestion {
  PublicId session = 0;  // The session to judge. If it is 0, `build` is judged instead.
  std::string build;
  std::vector<std::string> required_suites;  // These are required besides those that the build was recorded with.
};
DESCRIBE_FIELDS(GateQuestion, session, build, required_suites);

// One worker's part of a run.
struct BinTimes {
  Bin bin;
  PublicId session = 0;
  std::size_t tests = 0;
  Micros expected = 0;  // 0 if the history has no durations.
  std::optional<Micros> real;
};
DESCRIBE_FIELDS(BinTimes, bin, session, tests, expected, real);

struct QueueReport {
  QueueState state;
  std::string advice;  // Why more workers would not help, or empty.
};
DESCRIBE_FIELDS(QueueReport, state, advice);

struct SessionReport {
  Session session;
  std::vector<Subset> subsets;
  Verdict verdict;
  // The fields up to `attachments` describe the session's whole run, which is all sessions of its build, suite and
  // flavor.
  std::optional<Verdict> of_all_bins;  // Set only if the tests were split into bins, or put in a queue.
  std::vector<BinTimes> bins;
  std::optional<QueueReport> queue;
  Micros elapsed = 0;  // These three are those of RunSummary.
  Micros saved = 0;
  bool is_measured = false;
  std::vector<std::string> attachments;
};
DESCRIBE_FIELDS(SessionReport, session, subsets, verdict, of_all_bins, bins, elapsed, saved, is_measured, attachments,
                queue);

// Whether a pattern names any test or case that has had a result.
struct PatternCheck {
  bool is_unknown = false;        // It is false too while there are no results at all.
  std::vector<TestPath> nearest;  // A few tests with names like it, if it is unknown.
};
DESCRIBE_FIELDS(PatternCheck, is_unknown, nearest);

enum class Thoroughness : std::uint8_t { low, medium, high };

// A test that is worth running again.
struct FlakeSuspect {
  TestPath path;
  std::string reason;
};
DESCRIBE_FIELDS(FlakeSuspect, path, reason);

struct StatsQuestion {
  std::int64_t days = 0;
  Flavors flavors;
};
DESCRIBE_FIELDS(StatsQuestion, days, flavors);

struct SessionStats {
  std::size_t count = 0;
  Micros time = 0;
};
DESCRIBE_FIELDS(SessionStats, count, time);

struct ModelQuestion {
  std::optional<std::string> suite;
  Rules rules;
  std::map<std::string, Rules> suite_rules;
  bool weights = true;  // Whether to compute the weights of the evidence, which takes a while.
};
DESCRIBE_FIELDS(ModelQuestion, suite, rules, suite_rules);

struct ModelReport {
  struct Weight {
    std::string evidence;
    double share = 0;
  };
  // How well one confidence has held: each past break is checked against the cut that the breaks before it gave.
  struct Promise {
    double confidence = 0;
    std::size_t breaks_needed = 0;
    std::size_t judged = 0;
    std::size_t caught = 0;
    double aim = 0;
  };

  std::string suite;
  PublicId last_session = 0;
  std::size_t builds = 0;
  std::size_t tests = 0;
  std::size_t full_runs = 0;  // Counts only the latest full runs, which the history keeps.
  std::size_t builds_since_full_run = 0;
  std::size_t failing_runs = 0;
  std::size_t breaks = 0;
  // The number of failing runs that the suite's trees were fitted on; 0 if there is only the prior.
  std::size_t fitted_on = 0;
  std::size_t next_fit_at = 0;
  std::size_t fits_adopted = 0;
  std::size_t fits_rejected = 0;
  std::vector<Weight> weights;  // The largest first.
  std::vector<Promise> promises;
  std::optional<RehearsalReport> rehearsals;  // No other field counts a rehearsed fault.
};
DESCRIBE_FIELDS(ModelReport, suite, last_session, builds, tests, full_runs, builds_since_full_run, failing_runs, breaks,
                fitted_on, next_fit_at, fits_adopted, fits_rejected, weights, promises, rehearsals);
DESCRIBE_FIELDS(ModelReport::Promise, confidence, breaks_needed, judged, caught, aim);
DESCRIBE_FIELDS(ModelReport::Weight, evidence, share);

struct HealthCalls {
  ServiceCall<Verdict(const GateQuestion&)> gate{"gate", Scope::read, Timeout::slow};
  ServiceCall<SessionReport(PublicId session)> session_report{"report", Scope::read, Timeout::slow};
  ServiceCall<BuildReport(const GateQuestion&)> build_report{"build-report", Scope::read, Timeout::slow};
  ServiceCall<Explanations(const ExplainQuestion&)> explain{"explain", Scope::read, Timeout::slow};
  // `suite` is empty for every suite.
  ServiceCall<PatternCheck(const std::string& suite, const std::string& pattern)> check_pattern{
      "check-pattern", Scope::read, Timeout::slow};
  ServiceCall<std::vector<FlakeSuspect>(PublicId session, Thoroughness)> flake_suspects{"flake-suspects", Scope::read,
                                                                                        Timeout::slow};
  ServiceCall<HealthList(const HealthQuestion&)> test_health{"health", Scope::read, Timeout::slow};
  ServiceCall<ResultList(const ResultQuestion&)> test_results{"results", Scope::read, Timeout::slow};
  // The trends over the period, for each suite that has results.
  ServiceCall<std::vector<Trends>(const std::optional<std::string>& suite, const Period&)> trends{"trends", Scope::read,
                                                                                                  Timeout::slow};

  ServiceCall<SessionStats(const StatsQuestion&)> session_stats{"stats"};
  ServiceCall<std::vector<std::string>()> suites{"suites"};
  ServiceCall<std::size_t(const std::string& suite)> count_sessions{"count-sessions"};
  ServiceCall<std::vector<ModelReport>(const ModelQuestion&)> inspect_models{"models", Scope::read, Timeout::slow};

  // The result includes the marks that have been removed.
  ServiceCall<std::vector<Mark>()> marks{"marks"};
  // A mark that is there already keeps its who, when and why.
  ServiceCall<void(std::span<const Mark>)> put_marks{"put-marks", Scope::write};
  // Takes off the marks of exactly these tests, and not those of their cases. A mark with `since` names just that one.
  ServiceCall<void(std::span<const Mark>)> remove_marks{"remove-marks", Scope::write};
  // The tags that reports have shown, in the form of marks.
  ServiceCall<std::vector<Mark>()> reported_tags{"reported-tags", Scope::read, Timeout::slow};
};
DESCRIBE_FIELDS(HealthCalls, gate, session_report, flake_suspects, test_health, test_results, trends, session_stats,
                suites, count_sessions, inspect_models, marks, put_marks, remove_marks, reported_tags, build_report,
                explain, check_pattern);

}  // namespace smart_tests
