#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/arguments.h"
#include "base/error.h"
#include "base/unicode.h"
#include "reports/causes.h"
#include "reports/output_keeper.h"
#include "reports/report_values.h"
#include "runners/profile.h"
#include "server/routes.h"
#include "server/vendor_spelling.h"
#include "system/environment.h"
#include "wire/record_json.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

CaseResult result_from(const Json& event) {
  const Json& status = optional_at(event, "status");
  if (status != 0 && status != 1 && status != 2) throw Error("an event's \"status\" must be 0, 1 or 2");
  const Json& seconds = optional_at(event, "duration");
  CaseResult result{
      .path = path_from(list_at(event, "testPath")),
      .status = std::array{Status::failed, Status::passed, Status::skipped}.at(status.get<std::size_t>()),
      .duration = seconds.is_number() ? micros_from_seconds(seconds) : std::nullopt,
      .output = clipped(text_at(event, "stdout")),
      .errors = clipped(text_at(event, "stderr")),
      .started_at = parse_timestamp(text_at(event, event.contains("createdAt") ? "createdAt" : "junitSuiteTimestamp"))};
  if (result.path.empty()) result.path.add("testcase", "(unnamed)");
  return result;
}

// A path repeats both for a retry and for two cases of one name. Only Surefire's reruns can be told, since the client
// sends them as failures that took no time, just before the pass.
void mark_retries(std::vector<CaseResult>& results) {
  for (std::size_t n = results.size(); n-- > 1;) {
    CaseResult& result = results[n - 1];
    const CaseResult& next = results[n];
    const bool then_passed = next.status == Status::retried || (next.status == Status::passed && next.duration > 0);
    if (result.status == Status::failed && result.duration == 0 && next.id() == result.id() && then_passed)
      result.status = Status::retried;
  }
}

// The client sends an upload in chunks of 1000 events, or of another round number that it is given, and does not mark
// them. So a request of a round size is taken to be continued by the next.
bool may_be_a_full_chunk(std::size_t events) {
  constexpr std::size_t k_round = 50;
  return events > 0 && events % k_round == 0;
}

// The vendor's client sends all output, and has no setting for it, so the server's own variable decides.
void trim_output(Report& report) {
  const KeptOutput kept = kept_output_of_vendor_uploads();
  const SecretMasker masker;
  OutputKeeper keeper(kept, masker);
  for (auto& result : report.cases) keeper.trim(result);
  if (kept == KeptOutput::none) drop_output({&report, 1});
}

Response record_upload(StoreService& service, Upload upload) {
  Report& report = upload.reports.front();
  respell_results(report.cases, upload.runner, service.recording.candidates_of(upload.session, false).paths);
  mark_retries(report.cases);
  for (auto& result : report.cases) result.cause = cause_in_words(result.path.name_of("testcase"), result);
  trim_output(report);
  report.origin.is_continued = may_be_a_full_chunk(report.cases.size());
  report.digest = content_digest(report);
  const Session session = service.recording.find_session(upload.session);
  service.recording.record_tests(std::move(upload));
  return json_response({{"build", build_json(session.build)}, {"testSession", session_json(session)}});
}

Response record_events(Exchange& exchange) {
  const Json body = exchange.body();
  Upload upload{.session = {.id = exchange.id("session")}, .runner = text_at(body, "testRunner")};
  Report& report = upload.reports.emplace_back(Report{
      .name = "events", .runner = upload.runner.empty() ? "raw" : upload.runner, .group = text_at(body, "group")});
  for (const auto& event : list_at(body, "events"))
    report.time = std::max(report.time, report.cases.emplace_back(result_from(event)).started_at.value_or(0));
  if (report.time == 0) report.time = now();
  if (const auto profile = std::ranges::find(all_profiles(), upload.runner, &Profile::name);
      profile != all_profiles().end())
    upload.depth = profile->depth;
  if (upload.session.id != 0 || optional_at(body, "noBuild") != true)
    return record_upload(exchange.service, std::move(upload));

  // The first version of the protocol may send results without a session. The session is made in the same transaction,
  // so that a request that is run again does not leave an empty one behind.
  return exchange.service.in(Access::write, [&](Store /*store*/) {
    upload.session = exchange.service.recording.record_session({.session = session_from(body)});
    return record_upload(exchange.service, std::move(upload));
  });
}

// The events hold all that is needed of it.
Response pass_over_report(Exchange& exchange) {
  exchange.service.recording.find_session({.id = exchange.id("session")});
  return {.body = "{}"};
}

Response record_attachment(Exchange& exchange) {
  static const RE2 k_name(R"re(filename="(.+)")re");
  Attachment attachment{.text = valid_utf8(exchange.request.body)};
  if (!RE2::PartialMatch(valid_utf8(exchange.request.header("content-disposition")), k_name, &attachment.name))
    throw Error(R"(an attachment needs `Content-Disposition: attachment;filename="NAME"`)");
  SecretMasker().mask(attachment.text);
  exchange.service.recording.record_attachments({.id = exchange.id("session")}, {&attachment, 1});
  return {.body = "{}"};
}

Response get_events(Exchange& exchange) {
  Json list = Json::array();
  exchange.service.admin.export_sessions({.session = exchange.id("session"), .details = false},
                                         [&](const SessionRecord& record) {
                                           for (const auto& report : record.reports) {
                                             for (const auto& result : report.cases)
                                               list.push_back({{"testPath", path_json(result.path)},
                                                               {"duration", seconds_of(result.duration.value_or(0))},
                                                               {"status", status_word(result.status)},
                                                               {"createdAt", format_timestamp(report.time)}});
                                           }
                                         });
  return json_response(list);
}

Response get_stats(Exchange& exchange) {
  const std::string days = exchange.request.parameter("days");
  StatsQuestion question{.days = days.empty() ? 7 : about("days", [&] { return parse_positive(days); })};
  for (const auto& [name, flavor] : exchange.request.query) {
    if (name == "flavor") question.flavors.merge(flavors_from_label(flavor));
  }
  return {.body = stats_json(question, exchange.service.health.session_stats(question))};
}

}  // namespace

KeptOutput kept_output_of_vendor_uploads() {
  const std::string word = environment("SMART_TESTS_KEEP_OUTPUT");
  return word.empty() ? KeptOutput::failures
                      : about("SMART_TESTS_KEEP_OUTPUT", [&] { return parse_kept_output(word); });
}

std::vector<Route> result_routes() {
  using enum Scope;
  return {workspace_route("POST", "/builds/{build}/test_sessions/{session}/events", write, record_events, Lane::upload),
          workspace_route("POST", "/builds/{build}/test_sessions/{session}/test_result_file", write, pass_over_report,
                          Lane::quick, Intake::discard),
          workspace_route("POST", "/builds/{build}/test_sessions/{session}/attachment", write, record_attachment,
                          Lane::upload),
          workspace_route("GET", "/test_sessions/{session}/events", read, get_events),
          workspace_route("GET", "/stats/test-sessions", read, get_stats)};
}

}  // namespace smart_tests
