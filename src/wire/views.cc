#include "wire/views.h"

#include <fmt/chrono.h>
#include <re2/re2.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <nlohmann/json.hpp>

#include "base/arguments.h"
#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "system/environment.h"
#include "wire/history_file.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

constexpr Instant k_week = 7 * k_day;
constexpr std::array<std::string_view, 4> k_outcome_words{"SKIP", "SUCCESS", "FLAKE", "FAILURE"};

// 1970 began on a Thursday.
Instant monday_of(Instant time) {
  return (((time + (3 * k_day)) / k_week) * k_week) - (3 * k_day);
}

std::string week_name(Instant monday) {
  return fmt::format("{:%G-W%V}", fmt::gmtime(std::time_t{monday / 1000}));
}

// The 4th of January is always in the first week.
Instant parse_week(const std::string& text) {
  static const RE2 k_name(R"((\d{4})-W(\d\d))");
  std::string year;
  int week = 0;
  const auto fourth =
      RE2::FullMatch(text, k_name, &year, &week) ? parse_timestamp(year + "-01-04T00:00Z") : std::nullopt;
  if (!fourth || week < 1 || week > 53) throw Error("year-week: '{}' is not a week such as 2026-W15", text);
  return monday_of(*fourth) + ((week - 1) * k_week);
}

std::size_t number_of(const ViewParameters& parameter, const std::string& name, std::int64_t usual, std::int64_t least,
                      std::int64_t most) {
  const std::string text = parameter(name);
  const std::int64_t number = text.empty() ? usual : parse_integer(text).value_or(-1);
  if (number < least || number > most) throw Error("{}: '{}' is not a number from {} to {}", name, text, least, most);
  return number;
}

// Reads a time parameter. A bare date is a whole day in UTC. For `to` it returns the first moment after the period.
std::optional<Instant> time_of(const ViewParameters& parameter, const std::string& name) {
  const std::string text = parameter(name);
  if (text.empty()) return std::nullopt;
  const bool is_date = text.size() == 10;
  const auto time = parse_timestamp(is_date ? text + "T00:00Z" : text);
  if (!time) throw Error("{}: '{}' is not a time such as 2026-01-31T09:30:00", name, text);
  if (name == "to") return *time + (is_date ? k_day : 1);
  return time;
}

std::optional<std::string> text_of(const ViewParameters& parameter, const std::string& name) {
  return parameter(name).empty() ? std::nullopt : std::optional(parameter(name));
}

Json row_json(const HealthRow& row, HealthIssue issue, const TestHealth& week_before) {
  const TestHealth& test = row.health;
  Json json{{"testPath", row.path.text()}, {"testSuite", row.suite}, {"executionCount", test.runs}};
  if (issue == HealthIssue::flaky) {
    json.update({{"score", test.flakiness()},
                 {"weeklyScoreDelta", test.flakiness() - week_before.flakiness()},
                 {"runtimeDuration", test.total / 1000},
                 {"weeklyRuntimeDurationDelta", (test.total - week_before.total) / 1000},
                 {"flakeRate", test.flake_rate()}});
    return json;
  }
  json.update({{"totalDurationMs", test.total / 1000}, {"averageDurationMs", test.mean() / 1000}});
  if (issue == HealthIssue::longest)
    json.update({{"minimumDurationMs", test.shortest / 1000}, {"maximumDurationMs", test.longest / 1000}});
  return json;
}

Json week_json(Service& service, HealthQuestion question, Instant monday) {
  question.period = {.from = monday, .before = monday + k_week};
  const HealthList list = service.health.test_health(question);
  const bool flaky = question.issue == HealthIssue::flaky;
  std::map<std::pair<std::string, TestPath>, TestHealth> before;
  if (flaky && !list.rows.empty()) {
    const HealthQuestion all{.suite = question.suite,
                             .issue = HealthIssue::longest,
                             .period = {.from = monday - k_week, .before = monday},
                             .test = question.test,
                             .limit = INT32_MAX};
    for (const auto& row : service.health.test_health(all).rows) before[{row.suite, row.path}] = row.health;
  }
  Json rows = Json::array();
  for (const auto& row : list.rows) rows.push_back(row_json(row, question.issue, before[{row.suite, row.path}]));
  const char* others = question.issue == HealthIssue::longest ? "longestTests" : "neverFailingTests";
  return {{"weekDate", week_name(monday)},
          {"calculationStatus", "CALCULATED"},
          {"calculationTime", format_timestamp(now())},
          {flaky ? "flakyTestCount" : "testCount", list.counts.at(static_cast<std::size_t>(question.issue))},
          {flaky ? "flakyTests" : others, std::move(rows)}};
}

Json result_json(const SessionResult& result, const ResultQuestion& question) {
  const Session& session = result.session;
  const std::string id = digest_of({session.uid, question.test.text()});
  const std::string time = format_timestamp(result.report.time > 0 ? result.report.time : session.started_at);
  Json logs = Json::array();
  Micros duration = 0;
  std::map<std::string_view, std::size_t> counts;
  for (const auto& attempt : result.report.cases) {
    duration += attempt.duration.value_or(0);
    ++counts[status_word(attempt.status)];
    if (question.logs)
      logs.push_back({{"stdout", attempt.output},
                      {"stderr", attempt.errors},
                      {"status", status_word(attempt.status)},
                      {"createdAt", time}});
  }
  Json links = Json::array();
  for (const auto& link : session.links)
    links.push_back({{"title", link.title}, {"url", link.url}, {"kind", link.kind}});
  return {{"id", fmt::format("{}-{}-{}-{}-{}", id.substr(0, 8), id.substr(8, 4), id.substr(12, 4), id.substr(16, 4),
                             id.substr(20))},
          {"testPath", question.test.text()},
          {"status", k_outcome_words.at(static_cast<std::size_t>(result.outcome))},
          {"totalDuration", duration / 1000},
          {"passed", counts["SUCCESS"]},
          {"failed", counts["FAILURE"]},
          {"skipped", counts["SKIP"]},
          {"createdAt", time},
          {"logs", std::move(logs)},
          {"session",
           {{"id", session.id},
            {"buildId", build_json(session.build)["id"]},
            {"branch", session.build.branch},
            {"links", std::move(links)},
            {"createdAt", format_timestamp(session.started_at)}}}};
}

}  // namespace

Json weekly_view(Service& service, HealthIssue issue, const ViewParameters& parameter) {
  const HealthQuestion question{.suite = text_of(parameter, "test-suite"),
                                .issue = issue,
                                .test = parameter("test-path"),
                                .limit = number_of(parameter, "limit", 50, 1, 500)};
  const auto from = time_of(parameter, "from");
  const auto to = time_of(parameter, "to");
  auto count = static_cast<Instant>(number_of(parameter, "weeks", 1, 1, 12));
  const auto latest =
      service.health.test_health({.suite = question.suite, .period = {.from = 0, .before = 0}}).latest_run;
  if (!latest) throw NotFound("no results have been recorded yet");
  Instant last = monday_of(to ? *to - 1 : *latest);
  if (!parameter("year-week").empty()) last = parse_week(parameter("year-week"));
  if (from && parameter("year-week").empty()) {
    if (!to && !parameter("weeks").empty()) last = monday_of(*from) + ((count - 1) * k_week);
    count = std::clamp<Instant>(1 + ((last - monday_of(*from)) / k_week), 0, 12);
  }
  Json weeks = Json::array();
  for (Instant back = 0; back < count; ++back) weeks.push_back(week_json(service, question, last - (back * k_week)));
  return {{"data", {{"weeks", std::move(weeks)}}},
          {"metadata", {{"weeksRequested", count}, {"weeksReturned", count}, {"latestWeek", week_name(last)}}}};
}

Json results_view(Service& service, const ViewParameters& parameter) {
  if (parameter("test-path").empty()) throw Error("test-path is required");
  ResultQuestion question{.test = history_path(parameter("test-path")),
                          .suite = text_of(parameter, "test-suite"),
                          .branch = text_of(parameter, "branch"),
                          .from = time_of(parameter, "from"),
                          .before = time_of(parameter, "to"),
                          .limit = number_of(parameter, "limit", 50, 1, 500),
                          .offset = number_of(parameter, "offset", 0, 0, INT32_MAX),
                          .logs = parameter("include-logs") == "true"};
  if (const std::string status = lower(parameter("status")); !status.empty()) {
    // The vendor's releases differ in their words.
    constexpr std::array<std::string_view, 4> k_other_words{"SKIPPED", "PASSED", "FLAKY", "FAILED"};
    for (std::size_t n = 0; n < k_outcome_words.size(); ++n) {
      if (status == lower(k_outcome_words.at(n)) || status == lower(k_other_words.at(n)))
        question.outcome = static_cast<Outcome>(n);
    }
    if (!question.outcome) throw Error("status: '{}' is not one of passed, failed, skipped and flaky", status);
  }
  const ResultList list = service.health.test_results(question);
  Json results = Json::array();
  for (const auto& result : list.results) results.push_back(result_json(result, question));
  const std::size_t next = question.offset + list.results.size();
  return {{"data", {{"results", std::move(results)}}},
          {"metadata",
           {{"totalCount", list.total},
            {"limit", question.limit},
            {"offset", question.offset},
            {"hasMore", next < list.total},
            {"nextOffset", next < list.total ? Json(next) : Json()}}}};
}

Json subsets_view(Service& service, PublicId session) {
  const SessionReport report = service.health.session_report(session);
  Json list = Json::array();
  for (const auto& subset : report.subsets) {
    const Plan& plan = *subset.plan;
    const Ranks& chosen = subset.selection.chosen.list();
    list.push_back(
        {{"subsetId", subset.id},
         {"testSessionId", session},
         {"createdAt", format_timestamp(report.session.started_at)},
         {"inputTestPathCount", plan.tests.size()},
         {"summary", {{"subset", share_json(plan, chosen)}, {"rest", share_json(plan, plan.all_but(chosen))}}}});
  }
  return list;
}

Json gate_json(const Verdict& verdict) {
  Json actionable = Json::array();
  for (const auto& failure : verdict.failures) {
    if (!failure.quarantined) actionable.push_back({{"testPath", path_json(failure.path)}, {"stderr", failure.errors}});
  }
  Json missing = Json::array();
  for (const auto& test : verdict.missing) missing.push_back(path_json(test));
  // The vendor's client knows only two words for the status.
  return {{"status", verdict.passed() ? "PASSED" : "FAILED"},
          {"quarantinedFailures", verdict.failures.size() - verdict.actionable()},
          {"actionableFailures", verdict.actionable()},
          {"actionableFailedTests", std::move(actionable)},
          {"missingTests", std::move(missing)},
          {"verdict", verdict_name(verdict.state())},
          {"problems", verdict.problem_texts()},
          {"notes", verdict.notes}};
}

}  // namespace smart_tests
