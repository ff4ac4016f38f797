#include <csignal>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "drivers/command_lines.h"
#include "runners/identity.h"
#include "runners/listing.h"
#include "runners/selectors.h"
#include "system/console.h"

namespace smart_tests {
namespace {

// The JSON report does not tell a failed hook or fixture from a failed test, and a quarantine must excuse only the
// test. Nor does it tell that a flaky test fails the run, which a quarantine or a retry of others must not hide.
constexpr std::string_view k_hook_reporter = R"(
const quarantined = new Set(require('fs').readFileSync(process.env.SMART_TESTS_QUARANTINE, 'utf8').split('\n'));
const failedHooks = new Map();
module.exports = class {
  printsToStdio() { return false; }
  onBegin(config, suite) { Object.assign(this, {config, suite}); }
  onTestBegin(test) { failedHooks.delete(test); }
  onStepEnd(test, result, step) {
    if (step.category === 'hook' && step.error && quarantined.has(test.location.file)) failedHooks.set(test, step.error);
  }
  onEnd() {
    const testCases = [...failedHooks].filter(([test]) => !test.ok()).map(([test, error]) =>
      ({testPathComponents: [{type: 'file', name: test.location.file}], status: 'TEST_FAILED', stderr: `${error.message}`}));
    const flaky = this.suite?.allTests().find((test) => test.outcome() === 'flaky');
    if (flaky && (this.config.failOnFlakyTests || process.argv.includes('--fail-on-flaky-tests')))
      testCases.push({testPathComponents: [{type: 'testsuite', name: 'flaky tests'}], status: 'TEST_FAILED', stderr: `Playwright is set to fail on flaky tests, such as '${flaky.title}'`});
    if (testCases.length) require('fs').writeFileSync(process.env.SMART_TESTS_ERRORS, JSON.stringify({testCases}));
  }
};
)";

// After a failure, the HTML reporter would wait for someone to look at its page.
Call reporting_to(const Words& command, const std::string& option, const std::string& report) {
  return {.command = with(command, {option}),
          .variables = {"PLAYWRIGHT_JSON_OUTPUT_FILE=" + report, "PLAYWRIGHT_JSON_OUTPUT_NAME=" + report,
                        "PLAYWRIGHT_HTML_OPEN=never"},
          .reports = {report}};
}

// --reporter replaces those of the config, and older versions have nothing else.
std::string json_reporter_option(const Words& command) {
  if (const auto own = option_value(command, "--reporter")) return "--reporter=" + *own + ",json";
  if (const auto own = option_value(command, "--add-reporter")) return "--add-reporter=" + *own + ",json";
  try {
    if (Job::output_of(with(command, {"--help"})).contains("--add-reporter")) return "--add-reporter=json";
  } catch (const Error& error) {
    warn(fmt::format("the reporters of the config are not used: {}", error.what()));
  }
  return "--reporter=list,json";
}

Listing list(Job& job) {
  const Call call = reporting_to(with(job.command, {"--list"}), "--reporter=json", job.scratch.new_path("list.json"));
  Job::output_of(call.command, call.variables);
  Listing listing;
  read_report(call.reports.front(), {},
              [&](const ReportedCase& test) { listing.candidates.push_back(file_candidate(test.file, job.names)); });
  return listing;
}

std::vector<Call> calls(Job& job, const Share& share) {
  const Words command =
      share.others.empty()
          ? job.command
          : without_test_paths(job, share, {"-c", "--config", "--project", "--output", "-g", "--grep"});
  Words regexes;
  for (const auto& test : share.others.empty() ? Tests() : share.tests)
    regexes.push_back("^" + regex_for(job.absolute_file(test)) + "$");
  Words quarantined;
  for (const auto& test : share.tests) {
    if (job.quarantine.touches(test)) quarantined.push_back(job.absolute_file(test));
  }
  std::string reporter = json_reporter_option(command);
  if (job.may_excuse(share.tests)) reporter += "," + job.scratch.new_file("hooks.cjs", k_hook_reporter);
  std::vector<Call> all;
  for (const auto& batch : regexes.empty() ? std::vector<Words>(1) : batches(regexes)) {
    // --project takes every word after it, so the files follow the reporter.
    Call& call = all.emplace_back(reporting_to(command, reporter, job.scratch.new_path("playwright.json")));
    append(call.command, batch);
    append(call.variables, {"SMART_TESTS_QUARANTINE=" + job.scratch.new_file("quarantine.txt", join(quarantined, "\n")),
                            "SMART_TESTS_ERRORS=" + call.reports.emplace_back(job.scratch.new_path("errors.json"))});
  }
  return all;
}

}  // namespace

Driver playwright_driver() {
  return {.name = "playwright",
          .list = list,
          .calls = calls,
          .stop_signal = SIGINT,
          .failure_code = 1,
          .sharding = {"--shard"},
          .isolation = Isolation::none};
}

}  // namespace smart_tests
