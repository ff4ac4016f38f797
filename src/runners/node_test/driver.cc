#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/runner.h"
#include "runners/javascript/script_hooks.h"
#include "runners/plugins.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/environment.h"
#include "system/files.h"
#include "system/process.h"

// Node takes no option after its first file, and a script's files cannot be edited, so the command stays as it is. All
// that we add goes through NODE_OPTIONS.
namespace smart_tests {
namespace {

constexpr int k_first_with_globs = 21;
constexpr int k_first_with_spec_in_pipes = 23;

// Writes a plugin and returns its quoted path. It goes in a node_modules folder, which coverage ignores.
std::string plugin(Job& job, const char* name) {
  const std::string file = job.scratch.new_path("plugin") + "/node_modules/" + name;
  write_file(file, plugins().at(name));
  return json_text(file);
}

Words variables_for(Job& job, Json task, const Words& options) {
  const std::string added = join(with({"--require=" + plugin(job, "node_preload.cjs")}, options), " ");
  task["addedOptions"] = added;
  return {"NODE_OPTIONS=" + added + " " + environment("NODE_OPTIONS"),
          "SMART_TESTS_TASK=" + job.scratch.new_file("task.json", json_text(task))};
}

// The version and options of the `node --test` process, as our plugin described them during the listing.
struct NodeProcess {
  explicit NodeProcess(const std::string& text) : description(parse_json(text)) {
    const std::string variable = text_in(description, "ownOptions");
    for (const auto word : split(variable, " ")) options.emplace_back(word);
    append(options, texts_in(description, "execArgv"));
  }

  [[nodiscard]] bool is_at_least(int major) const {
    return parse_integer(before_first(text_in(description, "version"), ".")) >= major;
  }
  [[nodiscard]] std::ptrdiff_t count(std::string_view name) const {
    return std::ranges::count_if(options, [&](const std::string& word) { return before_first(word, "=") == name; });
  }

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

Listing list(Job& job) {
  check_command(job.command);
  const bool checks_coverage_afterwards = control_script_hooks(job);
  const std::string files = job.scratch.new_path("files.txt");
  const std::string description = job.scratch.new_path("node.json");
  const auto result = run_process(
      job.command, "", with(job.variables, variables_for(job, {{"files", files}, {"description", description}}, {})));
  const auto last_error_line = after_last(trim(result.errors), "\n");
  if (!is_file(description)) throw UnsupportedCommand("it has not started `node --test`. {:.300}", last_error_line);
  job.configuration = read_text(description);
  check_runner(NodeProcess(job.configuration));
  if (result.exit_code != 0)
    throw Error("{} exited with {}: {:.300}", job.command.front(), result.exit_code, last_error_line);
  if (checks_coverage_afterwards || has_wrappers_threshold(script_call(job.command).words()))
    throw Error("a part of them would miss a post script's or the wrapper's coverage threshold");
  return job.listed_files(files);
}

// Node pairs reporters with destinations in their order, and ours come first. Once there are two reporters, it supplies
// no default for either, so we name the defaults that the user would have had.
Words reporter_options(Job& job, const NodeProcess& runner) {
  Words options{"--test-reporter=" + plugin(job, "node_reporter.cjs"), "--test-reporter-destination=stdout"};
  const auto reporters = runner.count("--test-reporter");
  if (runner.count("--test-reporter-destination") > 0 || reporters > 1) return options;
  const bool is_spec = isatty(STDOUT_FILENO) != 0 || runner.is_at_least(k_first_with_spec_in_pipes);
  if (reporters == 0) options.emplace_back(is_spec ? "--test-reporter=spec" : "--test-reporter=tap");
  return with(options, {"--test-reporter-destination=stdout"});
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const NodeProcess runner(job.configuration);
  const std::string log = job.scratch.new_path("node.jsonl");
  Json task{{"log", log}};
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
  return {
      {.command = job.command, .variables = variables_for(job, task, reporter_options(job, runner)), .reports = {log}}};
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
          .doubt = doubt};
}

}  // namespace smart_tests
