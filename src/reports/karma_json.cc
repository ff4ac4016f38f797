#include "domain/file_names.h"
#include "reports/formats.h"
#include "reports/json_fields.h"

namespace smart_tests {

namespace {

Status status_of(const Json& spec) {
  for (const char* flag : {"skipped", "disabled", "pending"}) {
    if (field(spec, flag) == true) return Status::skipped;
  }
  return field(spec, "success") == true ? Status::passed : Status::failed;
}

}  // namespace

// Reads the output of karma-json-reporter.
void read_karma_json(const Json& report, const CaseSink& sink) {
  std::size_t number = 0;
  std::string previous;
  for (const auto& [id, specs] : field(report, "result").items()) {
    const std::string browser = text_in(field(field(report, "browsers"), id.c_str()), "name");
    const Json& last = field(field(field(report, "browsers"), id.c_str()), "lastResult");
    if (field(last, "disconnected") == true) sink({.stopped_early = "the browser " + browser + " disconnected"});
    if (field(last, "error") == true && field(last, "failed") == 0) {
      sink({.result = {.path = TestPath().add("testsuite", "outside of tests"),
                       .status = Status::failed,
                       .variant = browser,
                       .errors = "The browser reports an error"}});
    }
    for (const auto& spec : specs) {
      const auto suites = texts_in(spec, "suite");
      const std::string outermost = suites.empty() ? "" : suites.front();
      if (std::exchange(previous, outermost) != outermost) ++number;
      CaseResult result{.status = status_of(spec),
                        .duration = duration_in(spec, "time", 1000),
                        .variant = browser.empty() ? id : browser,
                        .errors = lines_in(spec, "log")};
      sink({.suite_number = number,
            .suite = outermost,
            .file = is_source_file(outermost) ? outermost : "",
            .name = text_in(spec, spec.contains("fullName") ? "fullName" : "description"),
            .result = std::move(result)});
    }
  }
}

}  // namespace smart_tests
