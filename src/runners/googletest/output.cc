#include "runners/googletest/output.h"

#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "domain/json.h"
#include "reports/report_reader.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

Json case_named(const std::string& name, const char* status, std::string errors) {
  const auto suite = before_first(name, ".");
  const TestPath path = TestPath().add("class", suite).add("testcase", name.substr(suite.size() + 1));
  return {{"testPath", path.text()}, {"status", status}, {"stderr", std::move(errors)}};
}

const char* status_of(const std::string& word) {
  if (word == "OK") return "TEST_PASSED";
  return word == "SKIPPED" ? "TEST_SKIPPED" : "TEST_FAILED";
}

Json failures_outside_tests(std::string_view output) {
  static const RE2 k_suite(R"(\[  FAILED  \] (?:\x1b\[m)?(\S+): SetUpTestSuite or TearDownTestSuite)");
  Json failures = Json::array();
  const auto add = [&](const TestPath& path, std::string_view errors) {
    failures.push_back({{"testPath", path.text()}, {"status", "TEST_FAILED"}, {"stderr", errors}});
  };
  const auto ending = output.substr(std::min(output.size(), output.rfind("Global test environment tear-down")));
  if (ending.contains(": Failure\n")) add(TestPath().add("testsuite", "global environment"), ending);
  for (const auto line : lines_of(output)) {
    if (std::string suite; RE2::PartialMatch(std::string(line), k_suite, &suite))
      add(TestPath().add("class", suite), line);
  }
  return failures;
}

}  // namespace

std::string report_of_googletest_output(std::string_view output, bool has_report) {
  Json report{{"testCases", failures_outside_tests(output)}};
  if (has_report) return report["testCases"].empty() ? "" : json_text(report);
  // A colour code may follow the bracket, and a test may have printed something without ending its line.
  static const RE2 k_mark(R"(\[ +(RUN|OK|FAILED|SKIPPED) +\] (?:\x1b\[m)?([^\s.]+\.[^\s,]+)(?:.*\(([0-9]+) ms\))?)");
  std::string running;
  ClippedText printed;
  for (const auto line : lines_of(output)) {
    std::string word;
    std::string name;
    std::string milliseconds;
    if (!RE2::PartialMatch(std::string(line), k_mark, &word, &name, &milliseconds)) {
      if (!running.empty()) printed.append_line(line);
    } else if (word == "RUN") {
      running = name;
    } else if (name == running) {
      Json& result =
          report["testCases"].emplace_back(case_named(std::exchange(running, ""), status_of(word), printed.take()));
      result["duration"] = parse_number(milliseconds).value_or(0) / 1000;
    }
  }
  if (!running.empty())
    report["testCases"].push_back(
        case_named(running, "TEST_FAILED", std::string(k_was_running) + "\n" + printed.take()));
  if (!output.contains("[  PASSED  ]")) report["stoppedEarly"] = "the program ended before its last test";
  return json_text(report);
}

}  // namespace smart_tests
