#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "runners/command_lines.h"
#include "runners/googletest/filter.h"
#include "runners/googletest/output.h"
#include "runners/runner_commands.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/process.h"

namespace smart_tests {
namespace {

// The last value in the command or its flag files, or else that of the flag's variable. A bare flag gives "1".
std::string flag_value(const Words& command, const std::string& name, const char* variable) {
  std::string value = environment(variable);
  const auto note = [&](std::string_view word) {
    if (before_first(word, "=") == "--gtest_" + name)
      value = word.contains('=') ? word.substr(word.find('=') + 1) : "1";
  };
  for (const auto& word : command) {
    note(word);
    const std::string file = word.substr(word.find('=') + 1);
    const std::string flags = word.starts_with("--gtest_flagfile=") && is_file(file) ? read_text(file) : "";
    std::ranges::for_each(lines_of(flags), note);
  }
  return value;
}

// GoogleTest reads a boolean flag by its first letter.
bool is_on(const std::string& value) {
  return !value.empty() && !std::string_view("0fF").contains(value.front());
}

// GoogleTest lists disabled tests although they do not run, so they are removed from the candidates.
Listing list(Job& job) {
  require_reachable_runner(job.command, {});
  require_ordinary_run(job.command, {}, {"--gtest_list_tests", "--help"});
  const auto listed = run_process(with(job.command, {"--gtest_list_tests", "--gtest_output="}));
  Listing listing = listed.exit_code == 0 ? job.listed(listed.output) : Listing();
  if (listing.candidates.empty()) throw UnsupportedCommand("it answers --gtest_list_tests with no tests");
  if (is_on(flag_value(job.command, "also_run_disabled_tests", "GTEST_ALSO_RUN_DISABLED_TESTS"))) return listing;
  std::erase_if(listing.candidates, [](const TestPath& test) {
    return test.text().contains("=DISABLED_") || test.text().contains("/DISABLED_");
  });
  return listing;
}

// The report that the command asks for, as a value of --gtest_output, or "".
std::string own_report(const Job& job) {
  const std::string own = flag_value(job.command, "output", "GTEST_OUTPUT");
  return own.empty() && !environment("XML_OUTPUT_FILE").empty() ? "xml:" + environment("XML_OUTPUT_FILE") : own;
}

// GoogleTest writes only one report, so if the command asks for one, we read that.
void add_report(Job& job, Call& call) {
  const std::string own = own_report(job);
  // A report holds only the last of several rounds, while the output has them all, unless it is brief.
  const std::string rounds = flag_value(job.command, "repeat", "GTEST_REPEAT");
  if (!rounds.empty() && rounds != "1" && !is_on(flag_value(job.command, "brief", "GTEST_BRIEF"))) return;
  if (own.empty()) {
    call.command.push_back("--gtest_output=xml:" + call.reports.emplace_back(job.scratch.new_path("googletest.xml")));
  } else {
    call.reports.push_back(own.contains(':') ? own.substr(own.find(':') + 1) : "test_detail." + own);
  }
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  Call call{.command = job.command,
            .reports = {job.scratch.new_path("output.txt")},
            .echo = echo_unchanged,
            .recover = report_of_googletest_output};
  add_report(job, call);
  if (isatty(STDOUT_FILENO) != 0 && environment("GTEST_COLOR").empty()) call.variables.emplace_back("GTEST_COLOR=yes");
  // A version before 1.11 would refuse the flag, but pays no heed to the variable.
  if (tests_to_run.is_quarantine || job.fails_fast) {
    std::erase_if(call.command, [](const std::string& word) { return word.starts_with("--gtest_fail_fast"); });
    call.variables.emplace_back(tests_to_run.is_quarantine ? "GTEST_FAIL_FAST=0" : "GTEST_FAIL_FAST=1");
  }
  if (tests_to_run.others.empty()) return {call};
  // A program that is built with Abseil has no --gtest_flagfile, so that is only for a filter too long for an argument.
  const std::string filter = "--gtest_filter=" + googletest_filter(tests_to_run.tests);
  call.command.push_back(filter.size() < k_longest_arguments
                             ? filter
                             : "--gtest_flagfile=" + job.scratch.new_file("flags.txt", filter + "\n"));
  return {call};
}

// A second call would overwrite the command's report, and whatever a wrapper such as Valgrind writes. So it would a
// profile of Clang's coverage, whose default file the listing has made by now.
bool can_run_in_parts(Job& job) {
  const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
  return own_report(job).empty() && std::all_of(job.command.begin() + 1, job.command.end(), is_option) &&
         environment("LLVM_PROFILE_FILE").empty() && !is_file("default.profraw");
}

}  // namespace

Driver googletest_driver() {
  return {.name = "googletest",
          .list = list,
          .calls = calls,
          .failure_code = 1,
          .sharding = {"GTEST_TOTAL_SHARDS"},
          .can_run_in_parts = can_run_in_parts};
}

}  // namespace smart_tests
