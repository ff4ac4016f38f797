#include "drivers/command_lines.h"
#include "runners/googletest_filter.h"

namespace smart_tests {
namespace {

std::vector<Call> calls(Job& job, const Share& share) {
  // There can be only one report, so one that the command asks for is read where it is.
  const std::string own = option_value(job.command, "--gtest_output").value_or("");
  Call call{.command = job.command,
            .reports = {own.starts_with("xml:") ? own.substr(4) : job.scratch.new_path("googletest.xml")}};
  call.command.push_back("--gtest_output=xml:" + call.reports.front());
  if (share.is_quarantine) {
    std::erase_if(call.command, [](const std::string& word) { return word.starts_with("--gtest_fail_fast"); });
    call.variables = {"GTEST_FAIL_FAST=0"};
  }
  if (!share.others.empty())
    call.command.push_back(
        "--gtest_flagfile=" +
        job.scratch.new_file("flags.txt", "--gtest_filter=" + googletest_filter(share.tests) + "\n"));
  return {call};
}

}  // namespace

Driver googletest_driver() {
  return {.name = "googletest",
          .list =
              [](Job& job) {
                return job.listed(Job::output_of(with(job.command, {"--gtest_list_tests", "--gtest_output="})));
              },
          .calls = calls,
          .failure_code = 1,
          .sharding = {"GTEST_TOTAL_SHARDS"}};
}

}  // namespace smart_tests
