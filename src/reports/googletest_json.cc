#include "reports/formats.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {

// Reads the output of --gtest_output=json.
void read_googletest_json(const Json& report, const CaseSink& sink) {
  for (const auto& suite : list_in(report, "testsuites")) {
    for (const auto& test : list_in(suite, "testsuite")) {
      ClippedText errors;
      for (const auto& failure : list_in(test, "failures")) errors.append_line(text_in(failure, "failure"));
      const Status ending = text_in(test, "result") == "COMPLETED" ? Status::passed : Status::skipped;
      sink({.suite = text_in(suite, "name"),
            .file = text_in(test, "file"),
            .class_name = text_in(test, "classname"),
            .name = text_in(test, "name"),
            .result = {.status = list_in(test, "failures").empty() ? ending : Status::failed,
                       .duration = parse_seconds(text_in(test, "time")),
                       .errors = errors.take()}});
    }
  }
}

}  // namespace smart_tests
