#include <algorithm>
#include <map>

#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

struct DartTest {
  ReportedCase reported;
  Micros started = 0;
  bool shown = false;
  ClippedText output;
  ClippedText errors;
};

void note_event(const std::string& type, const Json& event, DartTest& test) {
  CaseResult& result = test.reported.result;
  if (type == "print") test.output.append_line(text_in(event, "message"));
  if (type == "error") {
    // An error may arrive after its test is done, and still fails it.
    test.errors.append_line(text_in(event, "error"));
    test.errors.append_line(text_in(event, "stackTrace"));
    result.status = Status::failed;
  }
  if (type != "testDone") return;
  test.shown = field(event, "hidden") != true;
  result.duration = std::max<Micros>(0, duration_in(event, "time", 1000).value_or(0) - test.started);
  result.status = text_in(event, "result") == "success" ? Status::passed : Status::failed;
  if (field(event, "skipped") == true) result.status = Status::skipped;
}

}  // namespace

// Reads the output of `flutter test --machine` and `dart test --reporter json`.
bool read_flutter_log(const EventLog& log, const CaseSink& sink) {
  std::map<Json, Json> suites;
  std::map<Json, DartTest> tests;
  bool done = false;
  const auto flush = [&] {
    for (auto& [id, test] : std::exchange(tests, {})) {
      test.reported.result.output = test.output.take();
      test.reported.result.errors = test.errors.take();
      if (test.shown) sink(std::move(test.reported));
    }
  };
  log([&](const Json& event) {
    const std::string type = text_in(event, "type");
    // Logs of several runs may follow each other, and each counts its ids from 0.
    if (type == "start") flush();
    if (type == "start" || type == "done") done = type == "done";
    if (type == "done" && event.contains("success") && event["success"].is_null())
      sink({.stopped_early = "it was closed before all tests had run"});
    if (type == "suite") suites[field(field(event, "suite"), "id")] = field(event, "suite");
    if (type == "testStart") {
      const Json& test = field(event, "test");
      const Json& suite = suites[field(test, "suiteID")];
      tests[field(test, "id")] = {.reported = {.file = text_in(suite, "path"),
                                               .name = text_in(test, "name"),
                                               .result = {.variant = text_in(suite, "platform")}},
                                  .started = duration_in(event, "time", 1000).value_or(0)};
    }
    if (const auto test = tests.find(field(event, "testID")); test != tests.end())
      note_event(type, event, test->second);
  });
  // Some tools cut the log off after its last test. Its results are valid, but more tests may have been due, so the run
  // counts as stopped early.
  const bool has_ended = !tests.empty() && std::ranges::all_of(tests, [](const auto& test) {
    return test.second.reported.result.duration.has_value();
  });
  if (!done && has_ended) sink({.stopped_early = "its log lacks the closing event"});
  flush();
  return done || has_ended;
}

}  // namespace smart_tests
