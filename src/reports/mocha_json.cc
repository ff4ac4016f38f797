#include "reports/file_spans.h"
#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {

void read_mocha_json(const Json& report, const CaseSink& sink) {
  std::size_t number = 0;
  for (const auto& [list, status] :
       {std::pair{"passes", Status::passed}, {"pending", Status::skipped}, {"failures", Status::failed}}) {
    for (const auto& test : list_in(report, list)) {
      ReportedCase reported{.suite_number = ++number,
                            .file = text_in(test, "file"),
                            .name = text_in(test, "fullTitle"),
                            .result = {.status = Status::retried}};
      if (const Json& retries = field(test, "currentRetry"); retries.is_number() && retries > 0) sink(reported);
      reported.result = {.status = status,
                         .duration = duration_in(test, "duration", 1000),
                         .errors = clipped(text_in(field(test, "err"), "stack"))};
      sink(std::move(reported));
    }
  }
  // The report has no times of files, so the time of hooks is known only for the run as a whole.
  if (const Micros busy = duration_in(field(report, "stats"), "duration", 1000).value_or(0); busy > 0)
    sink({.busy = busy});
}

// Reads the output of the plugin of `smart-tests run`.
bool read_mocha_log(const EventLog& log, const CaseSink& sink) {
  std::optional<ReportedCase> running;
  FileSpans spans;
  bool finished = false;
  log([&](const Json& event) {
    const std::string type = text_in(event, "mocha");
    if (type == "span") {
      spans.add(text_in(event, "file"), event);
      return;
    }
    running.reset();
    if (const std::string option = text_in(event, "stoppedBy"); !option.empty())
      sink({.stopped_early = fmt::format("it stops at a failure, as {} says", option)});
    if (type == "start" || type == "end") {
      finished = type == "end";
      return;
    }
    ReportedCase reported{.file = text_in(event, "file"), .name = text_in(event, "name")};
    if (type == "running") {
      running = std::move(reported);
      return;
    }
    reported.result = {.status = type == "retried" ? Status::retried : status_named(type),
                       .duration = duration_in(event, "duration", 1000),
                       .errors = clipped(text_in(event, "errors"))};
    spans.add_case(reported.file, reported.result.duration);
    sink(std::move(reported));
  });
  spans.report(sink);
  if (running) {
    running->result = {.status = Status::failed, .errors = std::string(k_was_running)};
    sink(std::move(*running));
  }
  return finished;
}

}  // namespace smart_tests
