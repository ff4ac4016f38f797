#include "fuzz.h"
#include "reports/formats.h"

void smart_tests::fuzz(std::string_view input) {
  read_json_report(input, {}, [](const ReportedCase& reported) { require(reported.result.duration.value_or(0) >= 0); });
}
