#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "domain/json.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/plugin_call.h"
#include "runners/javascript/runner.h"
#include "system/files.h"

namespace smart_tests {
namespace {

JavaScriptRunner jest() {
  return {.name = "Jest",
          .package = "jest",
          .oldest_version = "27",
          .programs = {"jest", "jest.js", "react-scripts", "craco", "react-app-rewired"},
          .other_modes = {"--watch", "--watchAll", "--watch-all", "--listTests", "--collectTests", "--showConfig",
                          "--clearCache"}};
}

// Jest takes each option in two spellings.
using Spellings = std::array<std::string_view, 2>;
constexpr Spellings k_json{"--json", "--json"};
constexpr Spellings k_output_file{"--outputFile", "--output-file"};
constexpr Spellings k_sequencer{"--testSequencer", "--test-sequencer"};

bool has_any(const Words& words, const Spellings& option) {
  return has_option(words, option[0]) || has_option(words, option[1]);
}

// Removes an option from the command. Words before Jest's name belong to a wrapper, and stay.
Words without_option(const Words& command, const Spellings& option) {
  const std::size_t first = command.size() - std::min(command.size() - 1, jest().arguments_in(command).size());
  const bool takes_value = option != k_json;
  Words kept;
  for (std::size_t n = 0; n < command.size(); ++n) {
    if (n < first || !contains(option, before_first(command[n], "="))) {
      kept.push_back(command[n]);
    } else if (takes_value && !command[n].contains('=')) {
      ++n;
    }
  }
  return kept;
}

// Returns what the plugin's listing has told of the configuration, or else has Jest show it. It is null if Jest cannot.
// The tests will not run then either, and Jest will say why.
Json global_config(Job& job) {
  try {
    if (job.configuration.empty()) {
      // --json would change the form of the answer, and --outputFile would write it over the user's report.
      const Words command = without_option(without_option(job.command, k_json), k_output_file);
      std::string output = job.output_of(jest().with_ours(command, {"--no-json", "--showConfig"}));
      // A package manager prints lines of its own around the JSON.
      output.resize(std::min(output.size(), output.rfind("\n}") + 2));
      job.configuration =
          json_text(field(parse_json(output.substr(std::min(output.size(), output.find("{\n")))), "globalConfig"));
    }
    return parse_json(job.configuration);
  } catch (const Error&) {
    return {};
  }
}

// The plugin finds the user's sequencer by reading the process's arguments as Jest does. That fails if we have removed
// the option, or if a program such as react-scripts gives Jest other arguments than its own.
bool plugin_can_read_config(const Job& job) {
  const auto is_jest = [](const std::string& word) {
    return base_name(word) == "jest" || base_name(word) == "jest.js";
  };
  const Words words = script_call(job.command).words();
  return std::ranges::any_of(words, is_jest) && !has_any(words, k_sequencer);
}

Call with_plugin(Job& job) {
  Call call = call_with_plugins(job.next_call_folder(), {"jest_sequencer.cjs", "jest_reporter.cjs", "jest_parts.cjs"});
  add_tracer(job, call, {"jest_tracer.cjs", "jest_tracing.cjs"});
  if (const Json config = plugin_can_read_config(job) ? Json() : global_config(job); !config.is_null())
    write_file(call.folder + "/config.json", json_text(config));
  // Jest makes a list of an option that is given twice, and then fails on it.
  call.command = jest().with_ours(without_option(job.command, k_sequencer),
                                  {"--testSequencer=" + plugin_path(call, "jest_sequencer.cjs")});
  return call;
}

Listing list(Job& job) {
  jest().prepare(job);
  if (has_any(script_call(job.command).script, k_sequencer))
    throw UnsupportedCommand("the script's --testSequencer would clash with ours; give it after the script's name");
  const Json listed = start_for_listing(job, with_plugin(job));
  if (job.configuration.empty()) job.configuration = json_text(field(listed, "config"));
  Listing listing = candidates_in(listed, job);
  job.has_chosen_no_tests = listing.candidates.empty();
  return listing;
}

bool has_threshold(const Json& config) {
  return field(config, "collectCoverage") == true && !field(config, "coverageThreshold").empty();
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const bool lifts_threshold =
      (!tests_to_run.others.empty() || !job.parts.empty()) && has_threshold(global_config(job));
  if (lifts_threshold) job.lift_threshold();
  Json task = task_for(job, tests_to_run);
  task["liftsThreshold"] = lifts_threshold;
  Call call = with_plugin(job);
  call.task = json_text(task);
  return {call};
}

// A built-in reporter's name, or the file of any other. It stands alone, or in a pair with its options.
std::string name_of(const Json& reporter) {
  return (reporter.is_array() ? reporter.at(0) : reporter).get<std::string>();
}

// Jest does not tell a missed threshold, or a reporter's error, from a failed test.
std::string doubt(Job& job) {
  const Json config = global_config(job);
  if (config.is_null()) return "Jest does not show its configuration";
  for (const Json& reporter : list_in(config, "reporters")) {
    const std::string file = name_of(reporter);
    const std::string source = is_file(file) ? read_text(file) : "";
    if (source.contains("getLastError") || source.contains("_setError"))
      return fmt::format("the reporter {} may fail it too", file);
  }
  return has_threshold(config) && !job.lifted_threshold ? "Jest may have missed its coverage threshold too" : "";
}

}  // namespace

Driver jest_driver() {
  return {.name = "jest",
          .list = list,
          .calls = calls,
          .sharding = {"--shard"},
          .isolation = Isolation::none,
          .doubt = doubt,
          .takes_parts = true,
          .can_trace = true};
}

}  // namespace smart_tests
