#include "reports/formats.h"
#include "reports/json_fields.h"

namespace smart_tests {

// Reads the output of jasmine-json-test-reporter.
void read_jasmine_json(const Json& report, const CaseSink& sink) {
  std::size_t number = 0;
  for (const auto& suite : report) {
    ReportedCase about_suite{
        .suite_number = ++number, .suite = text_in(suite, "description"), .file = text_in(suite, "filename")};
    for (const auto& spec : list_in(suite, "specs")) {
      ReportedCase reported = about_suite;
      reported.name = text_in(spec, spec.contains("fullName") ? "fullName" : "description");
      reported.result = {.status = status_named(text_in(spec, "status")),
                         .duration = duration_in(spec, "duration", 1000),
                         .errors = lines_in(spec, "failedExpectations", {"message", "stack"})};
      sink(std::move(reported));
    }
    // The suite has a failure of its own, as when an afterAll hook throws.
    about_suite.result = {.status = Status::failed,
                          .errors = lines_in(suite, "failedExpectations", {"message", "stack"})};
    if (!about_suite.result.errors.empty()) sink(std::move(about_suite));
  }
}

}  // namespace smart_tests
