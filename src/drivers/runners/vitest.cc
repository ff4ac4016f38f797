#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "drivers/command_lines.h"

namespace smart_tests {
namespace {

// The JSON report lacks errors outside any test, those of a suite's hooks, and the fact that the run was cut short. The
// two methods are for different versions.
//
// With a quarantine or retries, failed tests are taken out of the exit code, and `run` goes by the report for those.
// What Vitest checks after the tests, such as coverage, then sets the code again.
constexpr std::string_view k_error_reporter = R"(
import {writeFileSync} from 'node:fs';
const hasQuarantine = process.env.SMART_TESTS_QUARANTINE === 'true';
const mayExcuse = process.env.SMART_TESTS_MAY_EXCUSE === 'true';
const failed = (type, name, error) => ({testPathComponents: [{type, name}], status: 'TEST_FAILED', stderr: `${error?.stack ?? error?.message}`});
const tasksOf = (task) => [task, ...(task.tasks ?? []).flatMap(tasksOf)];
const failedInHook = ({type, result}) => result?.errors?.length && result.state === 'fail' &&
  (type === 'suite' || (hasQuarantine && Object.values(result.hooks ?? {}).includes('run')));
export default class {
  onInit(vitest) {
    this.vitest = vitest;
    if (mayExcuse) vitest.config.coverage.reportOnFailure = true;
  }
  onFinished(files, errors) { this.onTestRunEnd(files, errors); }
  onTestRunEnd(modules, errors = []) {
    const files = this.vitest.state.getFiles();
    const testCases = errors.map((error) => failed('testsuite', 'unhandled errors', error));
    for (const file of files) {
      const task = tasksOf(file).slice(1).find(failedInHook);
      if (task) testCases.push(failed('file', file.filepath, task.result.errors[0]));
    }
    const failures = files.flatMap(tasksOf).filter((task) => task.type !== 'suite' && task.result?.state === 'fail');
    const bail = this.vitest.config.bail;
    const stoppedEarly = bail && failures.length >= bail ? 'it was told to bail' : undefined;
    if (testCases.length || stoppedEarly) writeFileSync(process.env.SMART_TESTS_ERRORS, JSON.stringify({testCases, stoppedEarly}));
    if (!mayExcuse || !failures.length || testCases.length) return;
    process.exitCode = 0;
    process.once('exit', (code) => {
      const error = failed('testsuite', 'after the tests', {message: `The exit code was set to ${code}, as by a coverage threshold or a teardown`});
      if (code) writeFileSync(process.env.SMART_TESTS_ERRORS, JSON.stringify({testCases: [error], stoppedEarly}));
    });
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
  const bool has_quarantine =
      std::ranges::any_of(share.tests, [&](const TestPath& test) { return job.quarantine.touches(test); });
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
    call.variables = {"SMART_TESTS_ERRORS=" + call.reports.emplace_back(job.scratch.new_path("errors.json")),
                      fmt::format("SMART_TESTS_QUARANTINE={}", has_quarantine),
                      fmt::format("SMART_TESTS_MAY_EXCUSE={}", job.may_excuse(share.tests))};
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
