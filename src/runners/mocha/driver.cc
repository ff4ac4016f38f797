#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/plugin_call.h"
#include "runners/javascript/runner.h"
#include "runners/javascript/script_hooks.h"

namespace smart_tests {
namespace {

JavaScriptRunner mocha() {
  return {.name = "Mocha",
          .package = "mocha",
          .oldest_version = "8.4",
          .programs = {"mocha", "mocha.js", "_mocha", "ts-mocha", "electron-mocha"},
          .other_modes = {"--watch", "-w", "--dry-run", "--list-interfaces", "--list-reporters"}};
}

Call with_plugin(Job& job, const std::string& folder, const Words& options = {}) {
  Call call = call_with_plugins(folder, {"mocha_plugin.cjs"});
  call.command = mocha().with_ours(job.command, with({"--require=" + plugin_path(call, "mocha_plugin.cjs")}, options));
  return call;
}

// In parallel mode only the workers load test files, so it takes another start to find the files that have tests.
Listing list(Job& job) {
  mocha().prepare(job);
  Json listed = start_for_listing(job, with_plugin(job, job.next_call_folder()));
  if (field(listed, "isParallel") == true)
    listed = parse_json(job.list_only(with_plugin(job, job.scratch.new_path("listing"), {"--no-parallel"})));
  return candidates_in(listed, job);
}

// Quarantined files have a call of their own, which no failure must stop. In any other call, no failure is excused.
std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  Json task = task_for(job, tests_to_run);
  task["bails"] = tests_to_run.is_quarantine || job.fails_fast ? Json(!tests_to_run.is_quarantine) : Json();
  Call call = with_plugin(job, job.next_call_folder());
  call.task = json_text(task);
  return {call};
}

bool goes_on(const Job& job) {
  return !post_script_of(job).empty();
}

}  // namespace

Driver mocha_driver() {
  return {.name = "mocha", .list = list, .calls = calls, .goes_on = goes_on};
}

}  // namespace smart_tests
