#include <array>
#include <nlohmann/json.hpp>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"
#include "runners/command_lines.h"
#include "runners/javascript/plugin_call.h"
#include "runners/javascript/runner.h"
#include "runners/javascript/script_hooks.h"

namespace smart_tests {
namespace {

JavaScriptRunner vitest() {
  return {.name = "Vitest",
          .package = "vitest",
          .oldest_version = "1.6",
          .programs = {"vitest", "vitest.mjs"},
          .other_modes = {"--watch", "-w", "--standalone", "--mergeReports", "--merge-reports", "--listTags",
                          "--clearCache"}};
}

// It adds --run, without which Vitest would go on to watch the files in a terminal.
Call with_plugin(Job& job) {
  Call call = call_with_plugins(
      job.next_call_folder(),
      {"vitest_plugin.mjs", "vitest_log.mjs", "vitest_own_reporters.mjs", "vitest_preload.mjs", "vitest_parts.cjs"});
  add_tracer(job, call, {"vitest_tracer.cjs", "vitest_tracing.mjs"});
  Words options{"--reporter=" + plugin_path(call, "vitest_plugin.mjs")};
  if (!has_option(vitest().arguments_in(job.command), "--run")) options.emplace_back("--run");
  call.command = vitest().with_ours(job.command, options);
  call.reports.push_back(call.folder + "/errors.json");
  return call;
}

Listing list(Job& job) {
  vitest().prepare(job);
  const Words arguments = vitest().arguments_in(job.command);
  if (!arguments.empty() && contains(std::array{"bench", "list", "init"}, arguments.front()))
    throw UnsupportedCommand("`vitest {}` runs no tests", arguments.front());
  Listing listing = candidates_in(start_for_listing(job, with_plugin(job)), job);
  job.has_chosen_no_tests = listing.candidates.empty();
  return listing;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  Json task = task_for(job, tests_to_run);
  task["commandHasReporters"] = has_option(vitest().arguments_in(job.command), "--reporter");
  task["hasPostScript"] = !post_script_of(job).empty();
  task["mayExcuse"] = job.may_excuse(tests_to_run.tests);
  Call call = with_plugin(job);
  call.task = json_text(task);
  return {call};
}

}  // namespace

Driver vitest_driver() {
  return {.name = "vitest",
          .list = list,
          .calls = calls,
          .sharding = {"--shard"},
          .isolation = Isolation::expected_failure,
          .takes_parts = true,
          .can_trace = true};
}

}  // namespace smart_tests
