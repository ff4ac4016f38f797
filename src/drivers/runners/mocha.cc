#include "base/text.h"
#include "drivers/command_lines.h"
#include "drivers/javascript_runner.h"
#include "drivers/plugins.h"
#include "runners/listing.h"
#include "system/files.h"

namespace smart_tests {
namespace {

JavaScriptRunner mocha() {
  return {.name = "Mocha",
          .package = "mocha",
          .oldest_version = "8.4",
          .programs = {"mocha", "mocha.js", "_mocha", "ts-mocha", "electron-mocha"},
          .other_modes = {"--watch", "-w", "--list-interfaces", "--list-reporters"}};
}

Words with_plugin(Job& job, const Words& options) {
  const std::string plugin = job.scratch.new_file("plugin.cjs", plugins().at("mocha_plugin.cjs"));
  return mocha().with_ours(job.command, with({"--require=" + plugin}, options));
}

// In parallel mode the first process would load no file.
Listing list(Job& job) {
  mocha().check(job.command);
  const std::string list = job.scratch.new_path("files.txt");
  Job::output_of(with_plugin(job, {"--no-parallel"}), {"SMART_TESTS_LIST=" + list});
  const std::string files = read_text(list);
  Listing listing;
  for (const auto file : lines_of(files)) listing.candidates.push_back(file_candidate(std::string(file), job.names));
  return listing;
}

std::vector<Call> calls(Job& job, const Share& share) {
  std::string unwanted;
  for (const auto& test : share.others) unwanted += job.absolute_file(test) + "\n";
  const std::string log = job.scratch.new_path("mocha.jsonl");
  return {{.command = with_plugin(job, share.is_quarantine ? Words{"--no-bail"} : Words()),
           .variables = {"SMART_TESTS_LOG=" + log,
                         "SMART_TESTS_UNWANTED=" + job.scratch.new_file("unwanted.txt", unwanted)},
           .reports = {log}}};
}

}  // namespace

Driver mocha_driver() {
  return {.name = "mocha", .list = list, .calls = calls};
}

}  // namespace smart_tests
