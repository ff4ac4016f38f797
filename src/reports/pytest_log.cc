#include <map>

#include "base/text.h"
#include "domain/runner_names.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

// `longrepr` is a string, a skip's [file, line, reason], or a traceback.
std::string errors_of(const Json& event) {
  const Json& problem = field(event, "longrepr");
  if (problem.is_string()) return clipped(problem.get<std::string>());
  if (problem.is_array())
    return problem.empty() || !problem.back().is_string() ? "" : clipped(problem.back().get<std::string>());
  ClippedText text;
  text.append_line(text_in(field(problem, "reprcrash"), "message"));
  for (const auto& entry : list_in(field(problem, "reprtraceback"), "reprentries"))
    text.append_line(lines_in(field(entry, "data"), "lines"));
  return text.take();
}

// Each phase repeats the output of those before it, so the last phase has it all.
std::string output_of(const Json& event) {
  ClippedText text;
  for (const auto& section : list_in(event, "sections")) {
    if (section.is_array() && section.size() == 2 && section[1].is_string())
      text.append_line(section[1].get<std::string>());
  }
  return text.take();
}

void add_phase(const Json& event, CaseResult& result) {
  const Status status = status_named(text_in(event, "outcome"));
  if (status != Status::passed && result.status != Status::failed) {
    result.status = status;
    result.errors = errors_of(event);
  }
  if (status == Status::failed && text_in(event, "when") != "call")
    result.cause = text_in(event, "when") == "teardown" ? Cause::teardown : Cause::setup;
  if (const auto length = duration_in(event, "duration", 1)) result.duration = result.duration.value_or(0) + *length;
  result.output = output_of(event);
  result.tags = texts_in(event, "markers");
}

// Hands over what an event says of how the session has ended, if anything.
void report_ending(const Json& event, const CaseSink& sink) {
  // These exit codes are for an interruption and an internal error. Our plugin also tells of --maxfail.
  const Json& exit_code = field(event, "exitstatus");
  if (exit_code == 2 || exit_code == 3) sink({.stopped_early = "it was interrupted"});
  if (const std::string stop = text_in(event, "stopped_early"); !stop.empty()) sink({.stopped_early = stop});
  if (field(event, "$report_type") != "Error") return;
  sink({.result = {.path = TestPath().add("testsuite", k_after_the_tests),
                   .status = Status::failed,
                   .cause = Cause::no_test,
                   .errors = errors_of(event)}});
}

// Hands over a load, and returns its time. `id` is that of a file or a class.
Micros report_load(std::string_view id, double seconds, const CaseSink& sink) {
  const Micros time = micros_from_seconds(seconds).value_or(0);
  const TestPath inside = pytest_path(before_first(id, "::"), std::string(id) + "::test");
  if (!id.empty()) sink({.result = {.path = inside.ancestor(id.contains("::") ? 2 : 1)}, .load = time});
  return time;
}

// Takes the shared fixtures out of the duration of the test that happened to need them first. Returns the time of those
// that belong to no file.
Micros report_fixtures(const Json& event, CaseResult& result, const CaseSink& sink) {
  Micros of_no_file = 0;
  for (const auto& load : list_in(event, "loads")) {
    if (load.size() != 2 || !load.is_array() || !load[0].is_string() || !load[1].is_number()) continue;
    const auto& id = load[0].get_ref<const std::string&>();
    const Micros time = report_load(id, load[1], sink);
    if (id.empty()) of_no_file += time;
    result.duration = std::max<Micros>(0, result.duration.value_or(0) - time);
  }
  return of_no_file;
}

// The fixtures of a session count as a part of pytest's start. Each worker of xdist has its own.
void report_busy_time(const Json& ending, Micros session_fixtures, const CaseSink& sink) {
  const Json& count = field(ending, "workers");
  const Micros workers = count.is_number_integer() ? std::max<Micros>(1, count) : 1;
  const Micros busy = duration_in(ending, "busy", 1).value_or(0) - (session_fixtures / workers);
  if (busy > 0) sink({.busy = busy});
}

}  // namespace

// Reads the output of pytest-reportlog, and of the plugin of `smart-tests run`.
bool read_pytest_log(const EventLog& log, const CaseSink& sink) {
  std::map<std::string, CaseResult> running;
  std::string latest;  // The id of the test that has started last.
  bool finished = false;
  Micros session_fixtures = 0;
  const auto emit = [&](const std::string& id, CaseResult result) {
    result.path = pytest_path(before_first(id, "::"), id);
    sink({.result = std::move(result)});
  };
  log([&](const Json& event) {
    const std::string type = text_in(event, "$report_type");
    if (type.starts_with("Session")) finished = type == "SessionFinish";
    report_ending(event, sink);
    const std::string id = text_in(event, "nodeid");
    const std::string outcome = text_in(event, "outcome");
    if (type == "CollectReport" && outcome != "passed") {
      emit(std::string(before_first(id, "::")), {.status = status_named(outcome), .errors = errors_of(event)});
    } else if (type == "Ending") {
      report_busy_time(event, session_fixtures, sink);
    } else if (type == "Load") {
      report_load(id, seconds_of(duration_in(event, "duration", 1).value_or(0)), sink);
    } else if (type == "TestStart") {
      // To halve the log, the start of a test may stand for the silent teardown of the one before, and give its time.
      if (const auto time = duration_in(event, "previous_took", 1); time && running.contains(latest)) {
        running[latest].duration = running[latest].duration.value_or(0) + *time;
        emit(latest, std::move(running.extract(latest).mapped()));
      }
      running.try_emplace(latest = id);
    } else if (type == "TestReport" && outcome == "rerun") {
      running.erase(id);
      emit(id, {.status = Status::retried, .duration = duration_in(event, "duration", 1), .errors = errors_of(event)});
    } else if (type == "TestReport") {
      add_phase(event, running[id]);
      session_fixtures += report_fixtures(event, running[id], sink);
      if (text_in(event, "when") == "teardown") emit(id, std::move(running.extract(id).mapped()));
    }
  });
  // A test that was cut off has not passed. It is to blame if pytest died, but not if pytest was interrupted.
  for (auto& [id, result] : running) {
    if (!finished && result.status != Status::failed)
      result = {.status = Status::failed, .errors = std::string(k_was_running)};
    if (result.status == Status::failed) emit(id, std::move(result));
  }
  return finished;
}

}  // namespace smart_tests
