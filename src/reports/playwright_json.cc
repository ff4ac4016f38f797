#include "base/sorted.h"
#include "domain/file_names.h"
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

void read_test(const Json& test, ReportedCase reported, const CaseSink& sink) {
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
    // In a serial group, tests that passed are repeated along with the one that failed.
    if (&attempt != &attempts.back() && field(attempt, "status") != field(test, "expectedStatus") &&
        text_in(attempt, "status") != "skipped")
      sink(reported);
  }
  result.status = verdict == "expected" || verdict == "flaky" ? Status::passed : Status::failed;
  if (verdict == "skipped") result.status = Status::skipped;
  // A test that skips itself is expected to be skipped. Others "did not run", as after a failed set-up project.
  if (verdict == "skipped" && text_in(test, "expectedStatus") != "skipped") result.cause = Cause::stop;
  sink(std::move(reported));
}

void read_suite(const Json& suite, const std::string& file, const std::string& titles, const CaseSink& sink) {
  for (const auto& spec : list_in(suite, "specs")) {
    ReportedCase reported{.file = file, .name = titles + text_in(spec, "title")};
    reported.result.tags = tags_in_title(reported.name);
    for (const auto& tag : texts_in(spec, "tags")) reported.result.tags.push_back(tag_name(tag));
    sort_unique(reported.result.tags);
    if (field(spec, "line").is_number_integer())
      reported.result.data = json_text({{"lineNumber", field(spec, "line")}});
    for (const auto& test : list_in(spec, "tests")) read_test(test, reported, sink);
  }
  for (const auto& inner : list_in(suite, "suites"))
    read_suite(inner, file, titles + text_in(inner, "title") + " › ", sink);
}

}  // namespace

void read_playwright_json(const Json& report, const CaseSink& sink) {
  for (const auto& suite : list_in(report, "suites")) {
    read_suite(suite, file_of(field(report, "config"), text_in(suite, suite.contains("file") ? "file" : "title")), "",
               sink);
  }
  // A file that did not load, a global hook that failed, or a limit that was reached.
  for (const auto& error : list_in(report, "errors")) {
    const std::string message = clipped(text_in(error, "message"));
    const bool too_many_failures = message.contains("Testing stopped early");
    if (too_many_failures || message.contains("Timed out waiting")) sink({.stopped_early = message});
    if (too_many_failures) continue;
    ReportedCase reported{.file = text_in(field(error, "location"), "file"),
                          .result = {.status = Status::failed, .cause = Cause::no_test, .errors = message}};
    if (reported.file.empty()) reported.result.path.add("testsuite", "outside of tests");
    sink(std::move(reported));
  }
}

}  // namespace smart_tests
