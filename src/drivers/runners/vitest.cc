#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "drivers/command_lines.h"

namespace smart_tests {
namespace {

// An error outside any test fails the run, and is in no report. The two methods are for different versions.
constexpr std::string_view k_error_reporter = R"(
import {writeFileSync} from 'node:fs';
export default class {
  onFinished(files, errors) { this.onTestRunEnd(files, errors); }
  onTestRunEnd(files, errors = []) {
    const testCases = errors.map((e) => ({testPath: 'testsuite=unhandled errors', status: 'TEST_FAILED', stderr: `${e?.stack}`}));
    if (errors.length) writeFileSync(process.env.SMART_TESTS_ERRORS, JSON.stringify({testCases}));
  }
}
)";

Words with_subcommand(Words command, const char* subcommand) {
  auto program =
      std::ranges::find_if(command, [](const std::string& word) { return base_name(word).starts_with("vitest"); });
  if (program == command.end()) throw Error("the command must name vitest itself, as in `npx vitest run`");
  ++program;
  if (program != command.end() && (*program == "run" || *program == "watch" || *program == "dev"))
    program = command.erase(program);
  command.insert(program, subcommand);
  return command;
}

Listing list(Job& job) {
  return job.listed(Job::output_of(with(with_subcommand(job.command, "list"), {"--filesOnly"})));
}

std::vector<Call> calls(Job& job, const Share& share) {
  const bool has_reporter = option_value(job.command, "--reporter").has_value();
  const Words command = with_subcommand(
      share.others.empty() ? job.command
                           : without_test_paths(job, share, {"--root", "-r", "--dir", "--exclude", "--project"}),
      "run");
  Words files;
  for (const auto& test : share.others.empty() ? Tests() : share.tests) files.push_back(job.absolute_file(test));
  std::vector<Call> all;
  std::size_t done = 0;
  for (const auto& batch : files.empty() ? std::vector<Words>(1) : batches(files)) {
    const std::string selectors =
        batch.empty() ? ""
                      : job.profile.format(share.tests.subspan(std::exchange(done, done + batch.size()), batch.size()),
                                           Use::run, job.names);
    const auto lines = lines_of(selectors);
    Call& call = all.emplace_back(
        Call{.command = with(command, {lines.begin(), lines.end()}), .reports = {job.scratch.new_path("vitest.json")}});
    if (!has_reporter) call.command.emplace_back("--reporter=default");
    append(call.command, {"--reporter=json", "--outputFile.json=" + call.reports.front()});
    call.command.push_back("--reporter=" + job.scratch.new_file("errors.mjs", k_error_reporter));
    call.variables = {"SMART_TESTS_ERRORS=" + call.reports.emplace_back(job.scratch.new_path("errors.json"))};
  }
  return all;
}

}  // namespace

Driver vitest_driver() {
  return {.name = "vitest", .list = list, .calls = calls, .sharding = {"--shard"}};
}

}  // namespace smart_tests
