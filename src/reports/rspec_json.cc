#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {

void read_rspec_json(const Json& report, const CaseSink& sink) {
  for (const auto& example : list_in(report, "examples")) {
    // The id names the file that runs a shared example; `file_path` the one that defines it.
    const std::string id = text_in(example, "id");
    const Json& exception = field(example, "exception");
    ClippedText errors;
    errors.append_line(text_in(exception, "message"));
    errors.append_line(lines_in(exception, "backtrace"));
    Status status = status_named(text_in(example, "status"));
    // The plugin of `run` makes the failure of a quarantined example a pending one, which RSpec does not count.
    if (const std::string pending = text_in(example, "pending_message");
        pending.starts_with("failed in quarantine: ")) {
      status = Status::failed;
      errors.append_line(pending.substr(pending.find(": ") + 2));
    }
    sink({.file = id.empty() ? text_in(example, "file_path") : id.substr(0, id.rfind('[')),
          .name = text_in(example, "full_description"),
          .result = {.status = status, .duration = duration_in(example, "run_time", 1), .errors = errors.take()}});
  }
  for (const auto& message : texts_in(report, "messages")) {
    if (message.starts_with("smart-tests: RSpec stopped early")) sink({.stopped_early = "RSpec was told to quit"});
  }
  if (const Json& errors = field(field(report, "summary"), "errors_outside_of_examples_count");
      errors.is_number() && errors > 0) {
    sink(
        {.suite = "outside of examples", .result = {.status = Status::failed, .errors = lines_in(report, "messages")}});
  }
}

}  // namespace smart_tests
