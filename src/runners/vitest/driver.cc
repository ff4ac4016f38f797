#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"
#include "runners/command_lines.h"
#include "runners/javascript/runner.h"
#include "runners/javascript/script_hooks.h"
#include "runners/plugins.h"
#include "system/files.h"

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
Call call_for(Job& job, const char* plugin, const Json& task) {
  Words options{"--reporter=" + job.scratch.new_file("reporter.mjs", plugins().at(plugin))};
  if (!has_option(vitest().arguments_in(job.command), "--run")) options.emplace_back("--run");
  return {.command = vitest().with_ours(job.command, options),
          .variables = {"SMART_TESTS_TASK=" + job.scratch.new_file("task.json", json_text(task))}};
}

// `vitest list` would need another subcommand, which a script does not let us put in.
Listing list(Job& job) {
  vitest().prepare(job);
  const Words arguments = vitest().arguments_in(job.command);
  if (!arguments.empty() && contains(std::array{"bench", "list", "init"}, arguments.front()))
    throw UnsupportedCommand("`vitest {}` runs no tests", arguments.front());
  const std::string list = job.scratch.new_path("files.txt");
  const Call call = call_for(job, "vitest_lister.mjs", {{"files", list}});
  job.output_of(call.command, call.variables);
  Listing listing = job.listed_files(list);
  job.has_chosen_no_tests = listing.candidates.empty();
  return listing;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  Words unwanted;
  for (const auto& test : tests_to_run.others) unwanted.push_back(job.absolute_file(test));
  const Words reports{job.scratch.new_path("vitest.jsonl"), job.scratch.new_path("errors.json")};
  const auto is_quarantined = [&](const TestPath& test) { return job.quarantine.touches(test); };
  Call call = call_for(job, "vitest_reporter.mjs",
                       {{"log", reports[0]},
                        {"errors", reports[1]},
                        {"unwanted", unwanted},
                        {"commandHasReporters", has_option(vitest().arguments_in(job.command), "--reporter")},
                        {"hasQuarantine", std::ranges::any_of(tests_to_run.tests, is_quarantined)},
                        {"hasPostScript", !post_script_of(job).empty()},
                        {"mayExcuse", job.may_excuse(tests_to_run.tests)}});
  call.reports = reports;
  return {call};
}

}  // namespace

Driver vitest_driver() {
  return {.name = "vitest",
          .list = list,
          .calls = calls,
          .sharding = {"--shard"},
          .isolation = Isolation::expected_failure};
}

}  // namespace smart_tests
