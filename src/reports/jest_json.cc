#include <set>

#include "base/text.h"
#include "reports/file_spans.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

// `repeats_failures` is for Jest's own report, in which a file's message also has the failures of its cases.
void read_file(const Json& file, bool repeats_failures, FileSpans& spans, const CaseSink& sink) {
  const std::string name = text_in(file, "name");
  bool explained = false;
  spans.add(name, file);
  for (const auto& test : list_in(file, "assertionResults")) {
    ReportedCase reported{.file = name,
                          .class_name = join(texts_in(test, "ancestorTitles"), " "),
                          .name = text_in(test, "title"),
                          .result = {.status = Status::retried}};
    const Status status = status_named(text_in(test, "status"));
    const std::string errors = lines_in(test, "failureMessages");
    const Json& attempts = field(test, "invocations");
    if ((attempts.is_number() && attempts > 1) || (status == Status::passed && !errors.empty())) sink(reported);
    reported.result = {.status = status, .duration = duration_in(test, "duration", 1000), .errors = errors};
    spans.add_case(name, reported.result.duration);
    // In Vitest, whose cases have "meta", "pending" means that the test was not reached. In Jest it means a skip.
    if (test.contains("meta") && text_in(test, "status") == "pending") reported.result.cause = Cause::stop;
    explained |= status == Status::failed;
    sink(std::move(reported));
  }
  const std::string message = text_in(file, "message");
  // Jest has this heading for an error outside the cases.
  const bool failed_itself = repeats_failures ? message.contains("Test suite failed to run") : !message.empty();
  if (text_in(file, "status") == "failed" && (!explained || failed_itself)) {
    sink({.file = name, .result = {.status = Status::failed, .errors = clipped(message)}});
  } else if (list_in(file, "assertionResults").empty()) {
    sink({.file = name, .result = {.status = Status::skipped}});
  }
}

}  // namespace

// Reads the output of `jest --json`, and of Vitest's json reporter.
void read_jest_json(const Json& report, const CaseSink& sink) {
  FileSpans spans;
  for (const auto& file : list_in(report, "testResults"))
    read_file(file, report.contains("numRuntimeErrorTestSuites"), spans, sink);
  spans.report(sink);
  if (field(report, "wasInterrupted") == true) sink({.stopped_early = "it was interrupted"});
}

// Reads the output of the reporters that `smart-tests run` gives to Jest and Vitest.
bool read_jest_log(const EventLog& log, const CaseSink& sink) {
  std::set<std::string> running;
  FileSpans spans;
  bool finished = false;
  log([&](const Json& event) {
    const std::string type = text_in(event, "jest");
    if (type == "start" || type == "end") finished = type == "end";
    if (type == "workers") spans.begin_at(timestamp_in(event, "startTime"));
    if (type == "running") running.insert(text_in(event, "name"));
    if (type == "file") {
      running.erase(text_in(event, "name"));
      read_file(event, false, spans, sink);
    }
    if (const std::string option = text_in(event, "stoppedBy"); !option.empty())
      sink({.stopped_early = fmt::format("it stops at a failure, as {} says", option)});
    if (type != "error") return;
    sink({.result = {.path = TestPath().add("testsuite", k_after_the_tests),
                     .status = Status::failed,
                     .errors = text_in(event, "message")}});
  });
  spans.report(sink);
  if (finished) return true;
  for (const auto& file : running)
    sink({.file = file, .result = {.status = Status::failed, .errors = std::string(k_was_running)}});
  return false;
}

}  // namespace smart_tests
