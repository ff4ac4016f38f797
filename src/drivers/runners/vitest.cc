#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/json.h"
#include "drivers/command_lines.h"
#include "drivers/plugins.h"

namespace smart_tests {
namespace {

// The files come right after the subcommand, where no option with an optional value, such as -u, can take one for its
// own.
Words with_subcommand(Words command, const Words& subcommand_and_files) {
  auto program =
      std::ranges::find_if(command, [](const std::string& word) { return base_name(word).starts_with("vitest"); });
  if (program == command.end()) throw Error("the command must name vitest itself, as in `npx vitest run`");
  ++program;
  if (program != command.end() && (*program == "run" || *program == "watch" || *program == "dev"))
    program = command.erase(program);
  command.insert(program, subcommand_and_files.begin(), subcommand_and_files.end());
  return command;
}

Listing list(Job& job) {
  return job.listed(Job::output_of(with(with_subcommand(job.command, {"list"}), {"--filesOnly"})));
}

std::vector<Call> calls(Job& job, const Share& share) {
  const Words command = share.others.empty()
                            ? job.command
                            : without_test_paths(job, share, {"--root", "-r", "--dir", "--exclude", "--project"});
  Words files;
  for (const auto& test : share.others.empty() ? Tests() : share.tests) files.push_back(job.absolute_file(test));
  std::vector<Call> all;
  const bool has_quarantine =
      std::ranges::any_of(share.tests, [&](const TestPath& test) { return job.quarantine.touches(test); });
  std::size_t done = 0;
  for (const auto& batch : files.empty() ? std::vector<Words>(1) : batches(files)) {
    const std::string selectors =
        batch.empty() ? ""
                      : job.profile.format(share.tests.subspan(std::exchange(done, done + batch.size()), batch.size()),
                                           Use::run, job.names);
    const auto lines = lines_of(selectors);
    const Words reports{job.scratch.new_path("vitest.json"), job.scratch.new_path("errors.json")};
    const Json task{{"report", reports[0]},
                    {"errors", reports[1]},
                    {"commandHasReporters", option_value(job.command, "--reporter").has_value()},
                    {"isPartial", !share.others.empty()},
                    {"hasQuarantine", has_quarantine},
                    {"mayExcuse", job.may_excuse(share.tests)}};
    // Ours comes first, so that it does not undo an exit code that another reporter sets.
    const std::string reporter = job.scratch.new_file("reporter.mjs", plugins().at("vitest_reporter.mjs"));
    all.push_back({.command = with_subcommand(
                       command, with(with({"run"}, {lines.begin(), lines.end()}), {"--reporter=" + reporter})),
                   .variables = {"SMART_TESTS_TASK=" + json_text(task)},
                   .reports = reports});
  }
  return all;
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
