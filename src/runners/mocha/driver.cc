#include "base/text.h"
#include "runners/command_lines.h"
#include "runners/javascript/runner.h"
#include "runners/javascript/script_hooks.h"
#include "runners/plugins.h"
#include "system/files.h"

namespace smart_tests {
namespace {

JavaScriptRunner mocha() {
  return {.name = "Mocha",
          .package = "mocha",
          .oldest_version = "8.4",
          .programs = {"mocha", "mocha.js", "_mocha", "ts-mocha", "electron-mocha"},
          .other_modes = {"--watch", "-w", "--dry-run", "--list-interfaces", "--list-reporters"}};
}

Words with_plugin(Job& job, const Words& options) {
  const std::string plugin = job.scratch.new_file("plugin.cjs", plugins().at("mocha_plugin.cjs"));
  return mocha().with_ours(job.command, with({"--require=" + plugin}, options));
}

// The listing turns parallel mode off, because the main process loads no test file in it.
Listing list(Job& job) {
  mocha().prepare(job);
  const std::string list = job.scratch.new_path("files.txt");
  job.output_of(with_plugin(job, {"--no-parallel"}), {"SMART_TESTS_LIST=" + list});
  return job.listed_files(list);
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const std::string unwanted = job.absolute_files(tests_to_run.others);
  const std::string log = job.scratch.new_path("mocha.jsonl");
  return {{.command = with_plugin(job, tests_to_run.is_quarantine ? Words{"--no-bail"} : Words()),
           .variables = {"SMART_TESTS_LOG=" + log,
                         "SMART_TESTS_UNWANTED=" + job.scratch.new_file("unwanted.txt", unwanted)},
           .reports = {log}}};
}

bool goes_on(const Job& job) {
  return !post_script_of(job).empty();
}

}  // namespace

Driver mocha_driver() {
  return {.name = "mocha", .list = list, .calls = calls, .goes_on = goes_on};
}

}  // namespace smart_tests
