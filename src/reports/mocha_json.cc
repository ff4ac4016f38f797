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
}

}  // namespace smart_tests
