#include "runners/ctest/output.h"

#include <re2/re2.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "domain/json.h"
#include "reports/report_reader.h"

namespace smart_tests {
namespace {

const char* status_of(const std::string& outcome) {
  if (outcome == "Passed") return "TEST_PASSED";
  return outcome == "Skipped" || outcome.ends_with("(Disabled)") ? "TEST_SKIPPED" : "TEST_FAILED";
}

}  // namespace

std::string report_of_ctest_output(std::string_view output, bool has_report) {
  static const RE2 k_colour(R"(\x1b\[[0-9;]*m)");
  static const RE2 k_start(R"( +Start +(\d+): (.+))");
  // The time is optional, because an outcome that quotes a regex continues on the next line, and the time comes there.
  static const RE2 k_end(R"([ \d/]*Test +#(\d+): .*?\.(?:   |\*\*\*)([A-Z].*?) *(?:([\d.]+) sec)?)");
  static const RE2 k_summary(R"(\d+% tests passed.* out of \d+|No tests were found!!!)");
  if (has_report) return "";
  // Tests are kept by their numbers, since a line of results may cut a name short. Under --repeat the last run counts.
  std::map<int, Json> tests;
  bool finished = false;
  for (const auto printed : lines_of(output)) {
    std::string line(printed);
    RE2::GlobalReplace(&line, k_colour, "");
    int number = 0;
    std::string text;
    std::string seconds;
    if (RE2::FullMatch(line, k_start, &number, &text)) {
      finished = false;
      tests[number] = {
          {"testPath", TestPath().add("testcase", text).text()}, {"status", "TEST_FAILED"}, {"stderr", k_was_running}};
    } else if (RE2::FullMatch(line, k_end, &number, &text, &seconds) && tests.contains(number)) {
      tests[number].update({{"status", status_of(text)},
                            {"duration", parse_number(seconds).value_or(0)},
                            {"stderr", text == "Passed" ? "" : text}});
    }
    finished |= RE2::FullMatch(line, k_summary);
  }
  Json report{{"testCases", Json::array()}};
  for (auto& [number, test] : tests) report["testCases"].push_back(std::move(test));
  if (!finished) report["stoppedEarly"] = "CTest ended before its last test";
  return json_text(report);
}

}  // namespace smart_tests
