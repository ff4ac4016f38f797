#include <set>

#include "base/text.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

// Loading a file often takes longer than all its cases, so that time must count towards the file's cost.
Micros time_outside_cases(const Json& file) {
  const Json& start = field(file, "startTime");
  const Json& end = field(file, "endTime");
  if (!start.is_number() || !end.is_number()) return 0;
  Micros rest = micros_from_seconds((end.get<double>() - start.get<double>()) / 1000).value_or(0);
  for (const auto& test : list_in(file, "assertionResults")) rest -= duration_in(test, "duration", 1000).value_or(0);
  return std::max<Micros>(rest, 0);
}

}  // namespace

// Reads the output of `jest --json`, and of Vitest's json reporter.
void read_jest_json(const Json& report, const CaseSink& sink) {
  for (const auto& file : list_in(report, "testResults")) {
    bool explained = false;
    Micros overhead = time_outside_cases(file);
    for (const auto& test : list_in(file, "assertionResults")) {
      ReportedCase reported{.file = text_in(file, "name"),
                            .class_name = join(texts_in(test, "ancestorTitles"), " "),
                            .name = text_in(test, "title"),
                            .result = {.status = Status::retried}};
      const Status status = status_named(text_in(test, "status"));
      const std::string errors = lines_in(test, "failureMessages");
      const Json& attempts = field(test, "invocations");
      if ((attempts.is_number() && attempts > 1) || (status == Status::passed && !errors.empty())) sink(reported);
      reported.result = {.status = status, .duration = duration_in(test, "duration", 1000), .errors = errors};
      if (reported.result.duration) *reported.result.duration += std::exchange(overhead, 0);
      // In Vitest, whose cases have "meta", "pending" means that the test was not reached. In Jest it means a skip.
      if (test.contains("meta") && text_in(test, "status") == "pending") reported.result.cause = Cause::stop;
      explained |= status == Status::failed;
      sink(std::move(reported));
    }
    const std::string message = text_in(file, "message");
    // Jest repeats its cases' failures in the message, and has this heading for an error outside them.
    const bool failed_itself =
        report.contains("numRuntimeErrorTestSuites") ? message.contains("Test suite failed to run") : !message.empty();
    if (text_in(file, "status") == "failed" && (!explained || failed_itself)) {
      sink({.file = text_in(file, "name"), .result = {.status = Status::failed, .errors = clipped(message)}});
    } else if (list_in(file, "assertionResults").empty()) {
      sink({.file = text_in(file, "name"), .result = {.status = Status::skipped}});
    }
  }
  if (field(report, "wasInterrupted") == true) sink({.stopped_early = "it was interrupted"});
}

// Reads the output of the reporters that `smart-tests run` gives to Jest and Vitest.
bool read_jest_log(const EventLog& log, const CaseSink& sink) {
  std::set<std::string> running;
  bool finished = false;
  log([&](const Json& event) {
    const std::string type = text_in(event, "jest");
    if (type == "start" || type == "end") finished = type == "end";
    if (type == "running") running.insert(text_in(event, "name"));
    if (type == "file") {
      running.erase(text_in(event, "name"));
      read_jest_json({{"testResults", Json::array({event})}}, sink);
    }
    if (field(event, "isCutShort") == true) sink({.stopped_early = "it stops at a failure, as `bail` says"});
    if (type != "error") return;
    sink({.result = {.path = TestPath().add("testsuite", k_after_the_tests),
                     .status = Status::failed,
                     .errors = text_in(event, "message")}});
  });
  if (finished) return true;
  for (const auto& file : running)
    sink({.file = file, .result = {.status = Status::failed, .errors = std::string(k_was_running)}});
  return false;
}

}  // namespace smart_tests
