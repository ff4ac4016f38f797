#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/ctest/output.h"
#include "runners/ctest/regexes.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/console.h"
#include "system/files.h"
#include "system/process.h"

namespace smart_tests {
namespace {

Words programs() {
  return {"ctest", "ctest3"};
}

// Returns "" if a script or a wrapper starts CTest, because calling that may do much more than print a version.
std::string version_of(const Words& command) {
  const Words ctest = runner_in(command, programs());
  if (ctest.empty() || base_name(ctest.front()) != base_name(ctest.back())) return "";
  return std::string(after_last(before_first(run_process(with(ctest, {"--version"})).output, "\n"), " "));
}

// The other steps of a dashboard would build or submit for a listing too, and again for each call.
void require_only_the_test_step(const Words& command) {
  for (std::size_t n = 1; n < command.size(); ++n) {
    if ((command[n - 1] == "-T" || command[n - 1] == "--test-action") && lower(command[n]) != "test")
      throw UnsupportedCommand("with -T {} it is no ordinary run of tests", command[n]);
  }
}

Listing list(Job& job) {
  require_reachable_runner(job.command, programs());
  require_ordinary_run(job.command, programs(),
                       {"-N", "--show-only", "--print-labels", "--list-presets", "--help", "--version", "-S",
                        "--script", "-SP", "--script-new-process", "-D", "--dashboard", "--build-and-test"});
  require_only_the_test_step(job.command);
  require_version("CTest", version_of(job.command), "3.21");
  // Under these, -R would not keep the other tests from running.
  if (const std::string option = option_among(job.command, programs(), {"--rerun-failed", "-U", "--union", "-F"});
      !option.empty())
    throw Error("{} chooses the tests itself", option);
  const std::string output = run_process(with_options(job.command, programs(), {"--show-only=json-v1"})).output;
  // A script may print its own lines around the listing.
  const auto start = ("\n" + output).rfind("\n{\n");
  const auto end = output.rfind("\n}");
  if (!output.contains("\"ctestInfo\"") || start == std::string::npos || end == std::string::npos)
    throw UnsupportedCommand("it does not answer --show-only as CTest does");
  job.configuration = output.substr(start, end + 2 - start);
  return job.listed(job.configuration);
}

// With --stop-on-failure, CTest would skip such a test, and leave behind what its fixture has set up.
bool has_cleanups(const Job& job) {
  const Json listing = Json::parse(job.configuration, nullptr, false);
  return std::ranges::any_of(list_in(listing, "tests"), [](const Json& test) {
    return std::ranges::any_of(list_in(test, "properties"),
                               [](const Json& property) { return text_in(property, "name") == "FIXTURES_CLEANUP"; });
  });
}

// Our --output-junit would replace that of a preset.
bool may_have_report_in_preset(const Job& job) {
  const Workspace& workspace = job.names.spelling.workspace();
  const auto names_report = [](const std::string& file) {
    return file.ends_with(".json") && lower(file).contains("preset") && is_file(file) &&
           read_text(file).contains("outputJUnitFile");
  };
  return option_value(job.command, "--preset") &&
         (names_report("CMakeUserPresets.json") || names_report("CMakePresets.json") ||
          std::ranges::any_of(workspace.files(),
                              [&](const std::string& file) { return names_report(workspace.absolute(file)); }));
}

// Returns the selecting options of each call. One call is best, because each overwrites the user's own report.
std::vector<Words> selections(Job& job, const TestsToRun& tests_to_run) {
  if (tests_to_run.others.empty()) return std::vector<Words>(1);
  std::vector<Words> all;
  for (const auto& regex : ctest_regexes(tests_to_run.tests, std::string::npos)) all.push_back({"-R", regex});
  if (all.size() < 2) return all;
  if (strverscmp(version_of(job.command).c_str(), "3.29") >= 0) {
    const std::string names =
        joined(tests_to_run.tests, "\n", [](const TestPath& test) { return test.name_of("testcase"); });
    return {{"--tests-from-file", job.scratch.new_file("tests.txt", names + "\n")}};
  }
  if (option_value(job.command, "--output-junit"))
    warn("so many tests take several calls of a CTest before 3.29, and --output-junit holds only those of the last");
  return all;
}

// CTest writes only one JUnit report, so if the command asks for one, we read that. If a preset may ask for one, we
// cannot know its path, and read CTest's output.
std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const auto own = option_value(job.command, "--output-junit");
  const std::filesystem::path folder = option_value(job.command, "--test-dir").value_or(".");
  // A quarantined test that is bound to others by a fixture runs among them, and its failure must not stop CTest.
  const bool stops =
      job.fails_fast && !job.configuration.empty() && !has_cleanups(job) &&
      std::ranges::none_of(tests_to_run.tests, [&](const TestPath& test) { return job.quarantine.touches(test); });
  std::vector<Call> all;
  for (Words& options : selections(job, tests_to_run)) {
    Call& call = all.emplace_back(Call{
        .reports = {job.scratch.new_path("output.txt")}, .echo = echo_unchanged, .recover = report_of_ctest_output});
    if (own) {
      call.reports.push_back(std::filesystem::absolute(folder / *own).string());
    } else if (!may_have_report_in_preset(job)) {
      append(options, {"--output-junit", call.reports.emplace_back(job.scratch.new_path("ctest.xml"))});
    }
    if (stops) options.emplace_back("--stop-on-failure");
    call.command = with_options(job.command, programs(), options);
    if (tests_to_run.is_quarantine) std::erase(call.command, "--stop-on-failure");
  }
  return all;
}

// Each call overwrites the command's own report and log, and a preset may name either.
bool can_run_in_parts(Job& job) {
  return option_among(job.command, programs(),
                      {"--output-junit", "-O", "--output-log", "-T", "--test-action", "--preset"})
      .empty();
}

}  // namespace

Driver ctest_driver() {
  return {.name = "ctest",
          .list = list,
          .calls = calls,
          .failure_code = 8,
          .sharding = {"-I", "--tests-information"},
          .fails_only_for_tests = true,
          .can_run_in_parts = can_run_in_parts};
}

}  // namespace smart_tests
