#include <algorithm>
#include <map>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/causes.h"
#include "reports/file_spans.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// A report from another machine gives the file from the configuration's folder, which is where Playwright ran.
std::string file_of(const Json& config, const std::string& name) {
  const std::string root = normal_path(text_in(config, "rootDir"));
  std::string absolute = root + "/" + name;
  if (is_file(absolute)) return absolute;
  const std::string project = std::string(folder_of(normal_path(text_in(config, "configFile")))) + "/";
  return project != "/" && absolute.starts_with(project) ? absolute.substr(project.size()) : name;
}

// An attempt's duration leaves out `beforeAll` hooks and the fixtures of a worker. Only our own reporter gives its end.
void add_span(const Json& attempt, const ReportedCase& reported, FileSpans& spans) {
  const CaseResult& result = reported.result;
  const Json& worker = field(attempt, "workerIndex");
  if (!result.started_at || !worker.is_number_unsigned()) return;
  const Micros start = *result.started_at * 1000;
  spans.add({.file = reported.file,
             .start = start,
             .end = timestamp_in(attempt, "endTime").value_or(start + result.duration.value_or(0)),
             .worker = worker.get<std::int64_t>()});
  spans.add_case(reported.file, result.duration);
}

void read_test(const Json& test, ReportedCase reported, FileSpans& spans, const CaseSink& sink) {
  CaseResult& result = reported.result;
  result.variant = text_in(test, "projectName");
  const std::string verdict = text_in(test, "status");
  const Json& attempts = list_in(test, "results");
  for (const auto& attempt : attempts) {
    result.status = Status::retried;
    result.duration = duration_in(attempt, "duration", 1000);
    result.output = lines_in(attempt, "stdout", {"text"});
    result.errors = lines_in(attempt, "errors", {"message"});
    result.started_at = parse_timestamp(text_in(attempt, "startTime"));
    add_span(attempt, reported, spans);
    // In a serial group, tests that passed are repeated along with the one that failed.
    if (&attempt != &attempts.back() && field(attempt, "status") != field(test, "expectedStatus") &&
        text_in(attempt, "status") != "skipped")
      sink(reported);
  }
  result.status = verdict == "expected" || verdict == "flaky" ? Status::passed : Status::failed;
  if (verdict == "skipped") result.status = Status::skipped;
  // Only our own reporter tells a failed hook or fixture from a failed test.
  if (result.status == Status::failed && !attempts.empty() && field(attempts.back(), "hasFailedHook") == true)
    result.cause = cause_in_words("", result) == Cause::teardown ? Cause::teardown : Cause::setup;
  // A test that skips itself is expected to be skipped. Others "did not run", as after a failed set-up project.
  if (verdict == "skipped" && text_in(test, "expectedStatus") != "skipped") result.cause = Cause::stop;
  sink(std::move(reported));
}

ReportedCase case_of(const Json& spec, const std::string& file, const std::string& name) {
  ReportedCase reported{.file = file, .name = name};
  reported.result.tags = tags_in_title(name);
  for (const auto& tag : texts_in(spec, "tags")) reported.result.tags.push_back(tag_name(tag));
  sort_unique(reported.result.tags);
  if (field(spec, "line").is_number_integer()) reported.result.data = json_text({{"lineNumber", field(spec, "line")}});
  return reported;
}

// Reads an error outside the tests: a file that did not load, a global hook that failed, or a limit that was reached.
void read_error(const Json& error, const CaseSink& sink) {
  const std::string message = clipped(text_in(error, "message"));
  const bool too_many_failures = message.contains("Testing stopped early");
  if (too_many_failures || message.contains("Timed out waiting")) sink({.stopped_early = message});
  if (too_many_failures) return;
  ReportedCase reported{.file = text_in(field(error, "location"), "file"),
                        .result = {.status = Status::failed, .cause = Cause::no_test, .errors = message}};
  if (reported.file.empty()) reported.result.path.add("testsuite", "outside of tests");
  sink(std::move(reported));
}

void read_suite(const Json& suite, const std::string& file, const std::string& titles, FileSpans& spans,
                const CaseSink& sink) {
  for (const auto& spec : list_in(suite, "specs")) {
    const ReportedCase reported = case_of(spec, file, titles + text_in(spec, "title"));
    for (const auto& test : list_in(spec, "tests")) read_test(test, reported, spans, sink);
  }
  for (const auto& inner : list_in(suite, "suites"))
    read_suite(inner, file, titles + text_in(inner, "title") + " › ", spans, sink);
}

}  // namespace

void read_playwright_json(const Json& report, const CaseSink& sink) {
  FileSpans spans;
  for (const auto& suite : list_in(report, "suites")) {
    read_suite(suite, file_of(field(report, "config"), text_in(suite, suite.contains("file") ? "file" : "title")), "",
               spans, sink);
  }
  spans.report(sink);
  for (const auto& error : list_in(report, "errors")) read_error(error, sink);
}

// Reads the output of the reporter of `smart-tests run`. Each event of a test has its state so far, and perhaps one
// more attempt.
bool read_playwright_log(const EventLog& log, const CaseSink& sink) {
  std::vector<Json> tests;
  std::map<std::string, std::size_t> positions;
  Json end;
  log([&](const Json& event) {
    const std::string type = text_in(event, "playwright");
    if (type == "error") read_error(event, sink);
    if (type == "end") end = event;
    if (type == "empty")
      sink({.result = {.path = TestPath::of_file(text_in(event, "file")), .status = Status::skipped}});
    if (type != "running" && type != "test") return;
    const std::size_t position = positions.try_emplace(text_in(event, "id"), tests.size()).first->second;
    if (position == tests.size()) tests.emplace_back();
    Json attempts = list_in(tests[position], "results");
    for (const auto& attempt : list_in(event, "results")) attempts.push_back(attempt);
    tests[position] = event;
    tests[position]["results"] = std::move(attempts);
  });
  FileSpans spans;
  for (const auto& test : tests) {
    ReportedCase reported = case_of(test, text_in(test, "file"), join(texts_in(test, "titles"), " › "));
    if (text_in(test, "playwright") == "running") {
      reported.result = {
          .status = Status::failed, .variant = text_in(test, "projectName"), .errors = std::string(k_was_running)};
      sink(std::move(reported));
    } else {
      read_test(test, std::move(reported), spans, sink);
    }
  }
  spans.report(sink);
  const auto flaky = std::ranges::find_if(tests, [](const Json& test) { return field(test, "status") == "flaky"; });
  if (flaky != tests.end() && field(end, "failsOnFlakes") == true) {
    sink({.result = {.path = TestPath().add("testsuite", "flaky tests"),
                     .status = Status::failed,
                     .errors = fmt::format("Playwright is set to fail on flaky tests, such as '{}'",
                                           join(texts_in(*flaky, "titles"), " › "))}});
  }
  return !end.is_null();
}

}  // namespace smart_tests
