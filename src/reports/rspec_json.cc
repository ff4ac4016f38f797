#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"
#include "reports/rspec_times.h"

namespace smart_tests {
namespace {

// For a shared example, the id names the file that runs it, which is what we select. `file_path` names the file that
// defines it.
std::string file_of(const Json& example) {
  const std::string id = text_in(example, "id");
  return id.empty() ? text_in(example, "file_path") : id.substr(0, id.rfind('['));
}

ReportedCase case_of(const Json& example) {
  const Json& exception = field(example, "exception");
  ClippedText errors;
  errors.append_line(text_in(exception, "message"));
  errors.append_line(lines_in(exception, "backtrace"));
  Status status = status_named(text_in(example, "status"));
  // The plugin of `run` makes the failure of a quarantined example a pending one, which RSpec does not count.
  if (const std::string pending = text_in(example, "pending_message"); pending.starts_with("failed in quarantine: ")) {
    status = Status::failed;
    errors.append_line(pending.substr(pending.find(": ") + 2));
  }
  return {.file = file_of(example),
          .name = text_in(example, "full_description"),
          .result = {.status = status, .duration = duration_in(example, "run_time", 1), .errors = errors.take()}};
}

ReportedCase passed(ReportedCase started, const Json& ending) {
  started.result = {.status = Status::passed, .duration = duration_in(ending, "run_time", 1)};
  return started;
}

void follow_groups(const std::string& type, const Json& event, std::vector<ReportedCase>& groups) {
  if (type == "example_group_started") groups.push_back({.file = file_of(event)});
  if (type == "example_group_finished" && !groups.empty()) groups.pop_back();
}

void read_summary(const Json& summary, std::string messages, const CaseSink& sink) {
  if (const Json& errors = field(summary, "errors_outside_of_examples_count"); errors.is_number() && errors > 0)
    sink({.suite = "outside of examples", .result = {.status = Status::failed, .errors = std::move(messages)}});
}

}  // namespace

void read_rspec_json(const Json& report, const CaseSink& sink) {
  for (const auto& example : list_in(report, "examples")) sink(case_of(example));
  read_summary(field(report, "summary"), lines_in(report, "messages"), sink);
}

// Reads the output of the plugin of `smart-tests run`. After `exit` in an example or a hook, RSpec still closes the
// groups, prints its summary and may exit with 0, so only the count of examples shows that it has not got through.
bool read_rspec_log(const EventLog& log, const CaseSink& sink) {
  std::vector<ReportedCase> groups;
  std::optional<ReportedCase> running;
  ClippedText messages;
  std::int64_t waiting = 0;
  bool finished = false;
  RSpecTimes times;
  log([&](const Json& event) {
    const std::string type = text_in(event, "event");
    if (const Json& count = field(event, "count"); count.is_number_integer()) waiting = count;
    times.note(type, file_of(event), event);
    if (type == "message") messages.append_line(text_in(event, "message"));
    follow_groups(type, event, groups);
    if (type == "no_examples")
      sink({.file = file_of(event), .result = {.status = Status::skipped, .errors = "It has no example to run"}});
    if (type == "example_started") running = case_of(event);
    if (type == "example_finished" || type == "example_passed") {
      waiting = std::max<std::int64_t>(waiting, 1) - 1;
      sink(type == "example_passed" && running ? passed(std::move(*running), event) : case_of(event));
      running.reset();
    }
    if (type != "dump_summary") return;
    finished = true;
    read_summary(event, messages.take(), sink);
    if (waiting > 0 || field(event, "wants_to_quit") == true)
      sink({.stopped_early = "RSpec did not reach all its examples"});
  });
  if (!running && !groups.empty()) running = std::move(groups.back());
  if (running) {
    running->result = {.status = Status::failed, .errors = std::string(k_was_running)};
    sink(std::move(*running));
  }
  times.report(sink);
  return finished;
}

}  // namespace smart_tests
