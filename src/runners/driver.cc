#include "runners/driver.h"

#include <re2/re2.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "runners/command_lines.h"
#include "runners/javascript/package_scripts.h"
#include "runners/javascript/script_hooks.h"
#include "runners/listing.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/process.h"

namespace smart_tests {

namespace {

Driver with_settings(Driver driver, const Words& command, const RunTemplate& settings) {
  const Words words = script_call_if_known(ready_for_options(command)).words();
  for (const auto& name : driver.sharding) {
    if (option_value(words, name) || !environment(name.c_str()).empty())
      throw Error("{} would divide the subset again: use --bin or --queue in its place", name);
  }
  driver.calls = [calls = std::move(driver.calls), more = settings.reports](Job& job, const TestsToRun& tests_to_run) {
    auto all = calls(job, tests_to_run);
    for (auto& call : all) append(call.reports, more);
    mark_last_call(job, tests_to_run, all);
    return all;
  };
  return driver;
}

}  // namespace

void require_version(std::string_view runner, const std::string& found, const std::string& oldest) {
  if (!found.empty() && strverscmp(found.c_str(), oldest.c_str()) < 0)
    throw UnsupportedCommand("this is {} {}, and the oldest version that works is {}", runner, found, oldest);
}

std::string Job::output_of(const Words& program, const Words& more_variables) const {
  auto result = run_process(program, "", with(variables, more_variables));
  if (result.exit_code == 0) return std::move(result.output);
  // pytest and npm end with a line that does not name the cause.
  static const RE2 k_cause(R"((?m)^(?:E  +|npm error )(.+)$)");
  const auto text = trim(trim(result.errors).empty() ? result.output : result.errors);
  std::string cause(after_last(text, "\n"));
  RE2::PartialMatch(text, k_cause, &cause);
  throw Error("{} exited with {}: {:.300}", program.front(), result.exit_code, cause);
}

std::string Job::next_call_folder() const {
  if (waiting) return waiting->folder();
  std::string folder = scratch.new_path("call");
  std::filesystem::create_directory(folder);
  return folder;
}

void Job::start(const Call& call) {
  waiting = std::make_unique<WaitingRunner>(
      call.command, with(with(variables, call.variables), call_variables(call.folder)), call.folder, stop_signal);
}

std::optional<std::string> Job::start_and_list(const Call& call) {
  if (only_lists) return list_only(call);
  start(call);
  const std::string listing = call.folder + "/listing";
  return is_file(listing) ? std::optional(read_text(listing)) : std::nullopt;
}

std::string Job::list_only(const Call& call) const {
  // No process has the id 0, so the plugin does not wait for a task.
  output_of(call.command, with(call.variables, {"SMART_TESTS_CALL=" + call.folder, "SMART_TESTS_PROCESS=0"}));
  if (!is_file(call.folder + "/listing")) throw Error("{} has ended without listing them", call.command.front());
  return read_text(call.folder + "/listing");
}

Listing Job::listed(std::string text) {
  names.listing = std::move(text);
  return profile.list(names);
}

void Job::lift_threshold() {
  lifted_threshold = true;
  say("The coverage threshold is lifted, since not all tests run");
}

bool Job::may_excuse(Tests tests) const {
  return has_retries || (tests.empty() && !quarantine.empty()) ||
         std::ranges::any_of(tests, [&](const TestPath& test) { return quarantine.touches(test); });
}

std::string Job::absolute_file(const TestPath& test) const {
  return names.spelling.workspace().absolute(test.file());
}

Driver plain_driver(const RunTemplate& settings) {
  return {.calls = [reports = settings.reports](
                       Job& job,
                       const TestsToRun&) { return std::vector<Call>{{.command = job.command, .reports = reports}}; },
          .gets_results = !settings.reports.empty()};
}

Driver driver_for(const Profile& profile, const Words& command, const RunTemplate& settings) {
  const auto has_placeholder = [](const std::string& word) {
    return word.contains("{tests}") || word.contains("{tests_file}");
  };
  if (std::ranges::any_of(with(command, settings.arguments), has_placeholder)) return template_driver(settings);
  std::vector<std::string> names;
  for (const Driver& driver : {SMART_TESTS_ALL_DRIVERS}) {
    if (driver.name == profile.name) return with_settings(driver, command, settings);
    names.push_back(driver.name);
  }
  throw Error(
      "`run {0}` needs a template in smart-tests.toml, under [run.{0}], with {{tests}} or {{tests_file}} in its "
      "command; only these need none: {1}",
      profile.name, join(names, ", "));
}

}  // namespace smart_tests
