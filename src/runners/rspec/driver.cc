#include <csignal>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/listing.h"
#include "runners/plugins.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/files.h"
#include "system/process.h"

namespace smart_tests {
namespace {

Call with_plugin(Job& job, const Words& options, const std::string& unwanted, const std::string& quarantined) {
  const std::string plugin = job.scratch.new_file("rspec_plugin.rb", plugins().at("rspec_plugin.rb"));
  const std::string log = job.scratch.new_path("rspec.jsonl");
  return {.command = with_options(job.command, {"rspec"}, with({"--require", plugin}, options)),
          .variables = {"SMART_TESTS_REPORT=" + log,
                        "SMART_TESTS_UNWANTED=" + job.scratch.new_file("unwanted.txt", unwanted),
                        "SMART_TESTS_QUARANTINE=" + job.scratch.new_file("quarantine.txt", quarantined)},
          .reports = {log}};
}

// Only the log says whether the dry run went well, because a coverage threshold may set its exit code.
Listing list(Job& job) {
  require_reachable_runner(job.command, {"rspec"});
  require_ordinary_run(job.command, {"rspec"},
                       {"--bisect", "--dry-run", "--drb", "-X", "--init", "--help", "-h", "--version", "-v"});
  if (const Words other = runner_in(job.command, {"parallel_rspec", "parallel_test", "turbo_tests"}); !other.empty())
    throw UnsupportedCommand("`{}` divides the files among several runners itself", other.back());
  const Call call = with_plugin(job, {"--dry-run"}, "", "");
  const std::string& log = call.reports.front();
  run_process(call.command, "", call.variables);
  if (!is_file(log)) throw UnsupportedCommand("it does not start RSpec with our plugin");
  require_version("RSpec", text_in(parse_json(before_first(read_text(log), "\n")), "rspec"), "3.6");
  Listing listing;
  const std::string stop = read_report(log, {.interrupted = true}, [&](const ReportedCase& example) {
    if (example.file.empty()) throw Error("{:.300}", before_first(trim(example.result.errors), "\n"));
    const TestPath& file = listing.candidates.emplace_back(file_candidate(example.file, job.names));
    job.listed_cases[TestPath(file).add("testcase", example.name)] = job.absolute_file(file) + "\t" + example.name;
  });
  if (!stop.empty()) throw Error("RSpec ended before it had listed them");
  return listing;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const std::string unwanted = job.absolute_files(tests_to_run.others);
  std::string quarantined;
  for (const auto& [test, id] : job.listed_cases) {
    if (job.quarantine.covers(test)) quarantined.append(id).append("\n");
  }
  for (const auto& name : job.quarantine.names()) {
    const std::string spelled = is_test_path(name) ? runner_spelling(TestPath::parse(name)) : name;
    if (const auto at = spelled.find("::"); at != std::string::npos)
      quarantined +=
          job.absolute_file(TestPath().add("file", spelled.substr(0, at))) + "\t" + spelled.substr(at + 2) + "\n";
  }
  return {with_plugin(job, {}, unwanted, quarantined)};
}

}  // namespace

Driver rspec_driver() {
  return {
      .name = "rspec", .list = list, .calls = calls, .stop_signal = SIGINT, .isolation = Isolation::expected_failure};
}

}  // namespace smart_tests
