#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/plugin_call.h"
#include "runners/javascript/runner.h"
#include "runners/javascript/script_hooks.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/environment.h"
#include "system/files.h"

// Node takes no option after its first file, and a script's files cannot be edited, so the command stays as it is. All
// that we add goes through NODE_OPTIONS.
namespace smart_tests {
namespace {

constexpr int k_first_with_globs = 21;

std::ptrdiff_t count_of(const Words& options, std::string_view name) {
  return std::ranges::count_if(options, [&](const std::string& word) { return before_first(word, "=") == name; });
}

// What has to be named after our reporter. Node pairs reporters with destinations in their order, and ours come first.
// Once there are two reporters, it supplies no default for either, so we name those that the user would have had.
enum class Defaults : std::uint8_t { none, destination, reporter_and_destination };

Defaults defaults_for(const Words& options) {
  const auto reporters = count_of(options, "--test-reporter");
  if (count_of(options, "--test-reporter-destination") > 0 || reporters > 1) return Defaults::none;
  return reporters == 0 ? Defaults::reporter_and_destination : Defaults::destination;
}

Words words_in(std::string_view variable) {
  Words words;
  for (const auto word : split(variable, " ")) words.emplace_back(word);
  return words;
}

// Node reads its options before a plugin can tell us of them, so the first start goes by what the command shows.
Defaults likely_defaults(const Job& job) {
  return defaults_for(with(words_in(environment("NODE_OPTIONS")), script_call(job.command).words()));
}

Call with_plugins(Job& job, Defaults defaults) {
  Call call = call_with_plugins(job.next_call_folder(), {"node_preload.cjs", "node_processes.cjs", "node_reporter.cjs",
                                                         "node_default_reporter.cjs", "node_lister.cjs"});
  const auto quoted = [&](const char* name) { return json_text(plugin_path(call, name)); };
  std::string added = fmt::format("--require={} --test-reporter={} --test-reporter-destination=stdout",
                                  quoted("node_preload.cjs"), quoted("node_reporter.cjs"));
  if (defaults == Defaults::reporter_and_destination)
    added += " --test-reporter=" + quoted("node_default_reporter.cjs");
  if (defaults != Defaults::none) added += " --test-reporter-destination=stdout";
  call.command = job.command;
  call.variables = {"NODE_OPTIONS=" + added + " " + environment("NODE_OPTIONS"), "SMART_TESTS_ADDED_OPTIONS=" + added};
  return call;
}

// The version and options of the `node --test` process, as our plugin described them during the listing.
struct NodeProcess {
  explicit NodeProcess(const std::string& text)
      : description(parse_json(text)),
        options(with(words_in(text_in(description, "ownOptions")), texts_in(description, "execArgv"))) {}

  [[nodiscard]] bool is_at_least(int major) const {
    return parse_integer(before_first(text_in(description, "version"), ".")) >= major;
  }
  [[nodiscard]] std::ptrdiff_t count(std::string_view name) const { return count_of(options, name); }

  Json description;
  Words options;
};

bool is_threshold(const std::string& option) {
  static const RE2 k_threshold("--test-coverage-(lines|branches|functions)(=.*)?");
  return RE2::FullMatch(option, k_threshold);
}

bool has_threshold(const NodeProcess& runner) {
  return runner.count("--experimental-test-coverage") > 0 && std::ranges::any_of(runner.options, is_threshold);
}

// Whether c8 or nyc checks a coverage threshold after Node has ended, where our plugin cannot lift it.
bool has_wrappers_threshold(const Words& words) {
  const auto asks_for_it = [](const char* file) {
    static const RE2 k_check(R"re("(check-coverage|checkCoverage|100)"\s*:\s*true)re");
    return is_file(file) && RE2::PartialMatch(read_text(file), k_check);
  };
  return (contains(words, "c8") || contains(words, "nyc")) &&
         (has_option(words, "--100") || has_option(words, "--check-coverage") ||
          std::ranges::any_of(std::array{"package.json", ".c8rc", ".c8rc.json", ".nycrc", ".nycrc.json"}, asks_for_it));
}

void check_command(const Words& command) {
  const Words words = with(command, script_call(command).script);
  require_this_machine(words, {"node"});
  if (!contains(words, "--test")) throw UnsupportedCommand("the command does not name `node --test`");
  for (const auto& word : words) {
    if (word.starts_with("NODE_OPTIONS=") && !word.contains("$NODE_OPTIONS"))
      throw UnsupportedCommand("the command replaces NODE_OPTIONS, which loads our plugin; set it outside the command");
  }
}

void check_runner(const NodeProcess& runner) {
  require_version("Node", text_in(runner.description, "version"), "20.13");
  for (const char* name : {"--watch", "--experimental-config-file", "--experimental-default-config-file"}) {
    if (runner.count(name) > 0) throw UnsupportedCommand("`node --test` cannot be driven with {}", name);
  }
  for (const char* name : {"--test-isolation", "--experimental-test-isolation"}) {
    if (option_value(runner.options, name) == "none")
      throw UnsupportedCommand("with {}=none, Node does not tell which file a result is of", name);
  }
  if (has_threshold(runner) && field(runner.description, "canRestart") != true)
    throw UnsupportedCommand("a coverage threshold cannot be lifted before Node 22.15");
}

// Returns the plugin's listing. Whatever this throws, the runner is not left waiting for a task that it cannot obey.
Json start_node(Job& job) {
  Json listed;
  try {
    listed = start_for_listing(job, with_plugins(job, likely_defaults(job)));
  } catch (const Error&) {
    // A command that has passed without the plugin has run as it is. An older Node fails on our options.
    if (job.waiting && !job.waiting->has_passed()) job.waiting.reset();
    throw UnsupportedCommand("it has not started `node --test`");
  }
  job.configuration = json_text(field(listed, "process"));
  const NodeProcess runner(job.configuration);
  try {
    check_runner(runner);
  } catch (const UnsupportedCommand&) {
    job.waiting.reset();
    throw;
  }
  if (defaults_for(runner.options) != likely_defaults(job)) job.waiting.reset();
  return listed;
}

Listing list(Job& job) {
  check_command(job.command);
  const bool checks_coverage_afterwards = control_script_hooks(job);
  const Json listed = start_node(job);
  if (const std::string error = text_in(listed, "error"); !error.empty())
    throw Error("{:.300}", after_last(trim(error), "\n"));
  if (checks_coverage_afterwards || has_wrappers_threshold(script_call(job.command).words()))
    throw Error("a part of them would miss a post script's or the wrapper's coverage threshold");
  return candidates_in(listed, job);
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const NodeProcess runner(job.configuration);
  Json task = task_for(job, tests_to_run);
  for (const auto& test : tests_to_run.others.empty() ? Tests() : tests_to_run.tests) {
    const std::string file =
        std::filesystem::path(job.absolute_file(test)).lexically_relative(text_in(runner.description, "folder"));
    task["selection"].push_back(runner.is_at_least(k_first_with_globs) ? glob_for(file) : file);
  }
  if (!tests_to_run.others.empty() && has_threshold(runner)) {
    job.lift_threshold();
    // Node has read its options before a plugin loads, so the plugin starts it again. The last value counts.
    task["options"] = with(texts_in(runner.description, "execArgv"),
                           {"--test-coverage-lines=0", "--test-coverage-branches=0", "--test-coverage-functions=0"});
  }
  Call call = with_plugins(job, defaults_for(runner.options));
  call.task = json_text(task);
  return {call};
}

// Node sorts its files by name, so only two calls can change their order. Those would each write the user's reports,
// and run the set-up and the post scripts.
bool can_run_in_parts(Job& job) {
  if (job.configuration.empty()) return false;
  const NodeProcess runner(job.configuration);
  const Words words = script_call(job.command).words();
  const std::string reporter = option_value(runner.options, "--test-reporter").value_or("spec");
  return defaults_for(runner.options) != Defaults::none && (reporter == "spec" || reporter == "dot") &&
         runner.count("--experimental-test-coverage") == 0 && runner.count("--test-global-setup") == 0 &&
         runner.count("--test-rerun-failures") == 0 && !contains(words, "c8") && !contains(words, "nyc") &&
         post_script_of(job).empty();
}

// Node exits with 1 for a failed global teardown and for a missed threshold, as it does for failed tests.
std::string doubt(Job& job) {
  const NodeProcess runner(job.configuration);
  if (runner.count("--test-global-setup") > 0) return "the global teardown may fail it too";
  return has_threshold(runner) && !job.lifted_threshold ? "Node may have missed its coverage threshold too" : "";
}

}  // namespace

Driver node_test_driver() {
  return {.name = "node-test",
          .list = list,
          .calls = calls,
          .failure_code = 1,
          .sharding = {"--test-shard"},
          .isolation = Isolation::none,
          .doubt = doubt,
          .can_run_in_parts = can_run_in_parts};
}

}  // namespace smart_tests
