#include <unistd.h>

#include <algorithm>

#include "drivers/command_lines.h"
#include "drivers/googletest_output.h"
#include "runners/googletest_filter.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// Disabled tests are listed, but do not run.
Listing list(Job& job) {
  Listing listing = job.listed(Job::output_of(with(job.command, {"--gtest_list_tests", "--gtest_output="})));
  const auto asks_for_them = [](const std::string& word) {
    return word.starts_with("--gtest_also_run_disabled_tests");
  };
  if (std::ranges::any_of(job.command, asks_for_them) || environment_flag("GTEST_ALSO_RUN_DISABLED_TESTS"))
    return listing;
  std::erase_if(listing.candidates, [](const TestPath& test) {
    return test.text().contains("=DISABLED_") || test.text().contains("/DISABLED_");
  });
  return listing;
}

// There can be only one report. One that the command asks for is read where it is.
std::vector<Call> calls(Job& job, const Share& share) {
  const std::string own = option_value(job.command, "--gtest_output").value_or(environment("GTEST_OUTPUT"));
  Call call{.command = job.command,
            .reports = {job.scratch.new_path("output.txt")},
            .echo = as_it_is,
            .recover = report_of_googletest_output};
  if (own.empty())
    call.command.push_back("--gtest_output=xml:" + call.reports.emplace_back(job.scratch.new_path("googletest.xml")));
  if (!own.empty()) call.reports.push_back(own.contains(':') ? own.substr(own.find(':') + 1) : "test_detail." + own);
  if (isatty(STDOUT_FILENO) != 0 && environment("GTEST_COLOR").empty()) call.variables.emplace_back("GTEST_COLOR=yes");
  if (share.is_quarantine) {
    std::erase_if(call.command, [](const std::string& word) { return word.starts_with("--gtest_fail_fast"); });
    call.variables.emplace_back("GTEST_FAIL_FAST=0");
  }
  if (!share.others.empty())
    call.command.push_back(
        "--gtest_flagfile=" +
        job.scratch.new_file("flags.txt", "--gtest_filter=" + googletest_filter(share.tests) + "\n"));
  return {call};
}

}  // namespace

Driver googletest_driver() {
  return {.name = "googletest", .list = list, .calls = calls, .failure_code = 1, .sharding = {"GTEST_TOTAL_SHARDS"}};
}

}  // namespace smart_tests
