#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "domain/json.h"
#include "reports/formats.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

bool has(const Json& entry, const char* key) {
  return entry.contains(key) && !entry[key].is_null();
}

std::string text_of(const Json& entry, const char* key) {
  if (!has(entry, key)) return "";
  if (!entry[key].is_string()) throw Error("\"{}\" must be text", key);
  return entry[key];
}

TestPath path_of(const Json& entry) {
  if (has(entry, "testPath") == has(entry, "testPathComponents"))
    throw Error(R"(needs exactly one of "testPath" and "testPathComponents")");
  if (has(entry, "testPath")) return TestPath::parse(text_of(entry, "testPath"));
  const Json& list = entry["testPathComponents"];
  std::vector<TestPath::Component> components;
  for (const auto& item : list) {
    if (!list.is_array() || !item.is_object()) throw Error(R"("testPathComponents" must be a list of objects)");
    auto& component = components.emplace_back();
    for (const auto& [key, value] : item.items()) component[key] = text_of(item, key.c_str());
  }
  return TestPath::from_components(components);
}

Status status_of(const Json& entry) {
  const std::string status = lower(text_of(entry, "status"));
  if (status == "test_passed") return Status::passed;
  if (status == "test_failed") return Status::failed;
  if (status == "test_skipped") return Status::skipped;
  throw Error("\"status\" is '{}', not TEST_PASSED, TEST_FAILED or TEST_SKIPPED", text_of(entry, "status"));
}

CaseResult result_of(const Json& entry) {
  if (!entry.is_object()) throw Error("must be an object");
  CaseResult result{.path = path_of(entry),
                    .status = status_of(entry),
                    .output = clipped(text_of(entry, "stdout")),
                    .errors = clipped(text_of(entry, "stderr"))};
  if (result.path.empty()) throw Error("the test path is empty");
  if (has(entry, "duration")) {
    const Json& seconds = entry["duration"];
    result.duration = seconds.is_number() ? micros_from_seconds(seconds) : parse_seconds(text_of(entry, "duration"));
    if (!result.duration) throw Error("\"duration\" is {}, not seconds from 0 to a year", json_text(seconds));
  }
  if (has(entry, "createdAt")) {
    result.started_at = parse_timestamp(text_of(entry, "createdAt"));
    if (!result.started_at) throw Error(R"("createdAt" is not an ISO 8601 time)");
  }
  if (has(entry, "data")) result.data = json_text(entry["data"]);
  return result;
}

}  // namespace

void read_raw_json(const Json& report, const CaseSink& sink) {
  if (!report["testCases"].is_array()) throw Error(R"("testCases" must be a list)");
  if (has(report, "stoppedEarly")) sink({.stopped_early = text_of(report, "stoppedEarly")});
  std::size_t number = 0;
  for (const auto& entry : report["testCases"]) {
    sink({.result = about(fmt::format("test case {}", ++number), [&] { return result_of(entry); })});
  }
}

}  // namespace smart_tests
