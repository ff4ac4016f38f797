#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/javascript/runner.h"
#include "runners/plugins.h"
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
constexpr Spellings k_filter{"--filter", "--filter"};
constexpr Spellings k_skip_filter{"--skipFilter", "--skip-filter"};
constexpr Spellings k_threshold{"--coverageThreshold", "--coverage-threshold"};

std::optional<std::string> value_of(const Job& job, const Spellings& option) {
  const Words words = script_call(job.command).words();
  return option_value(words, option[0]).or_else([&] { return option_value(words, option[1]); });
}

bool has_argument(const Job& job, std::string_view option) {
  return has_option(jest().arguments_in(job.command), option);
}

// Removes an option before we add ours, because Jest makes a list of one that is given twice and then fails on it.
// Words before Jest's name belong to a wrapper, and stay.
Words without_option(const Words& command, const Spellings& option) {
  const std::size_t first = command.size() - std::min(command.size() - 1, jest().arguments_in(command).size());
  const bool takes_value = option != k_json && option != k_skip_filter;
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

// Calls Jest with an option that only prints something. --json would change the form of the answer, and --outputFile
// would write it over the user's report, so both are removed.
std::string query_jest(const Job& job, const std::string& option) {
  return job.output_of(
      jest().with_ours(without_option(without_option(job.command, k_json), k_output_file), {"--no-json", option}));
}

// Returns null if Jest cannot show its configuration. The tests will not run then either, and Jest will say why.
Json global_config(Job& job) {
  try {
    if (job.configuration.empty()) job.configuration = query_jest(job, "--showConfig");
    // A package manager prints lines of its own around the JSON.
    const std::string through_last_brace = job.configuration.substr(0, job.configuration.rfind("\n}") + 2);
    return field(
        parse_json(through_last_brace.substr(std::min(through_last_brace.size(), through_last_brace.find("{\n")))),
        "globalConfig");
  } catch (const Error&) {
    return {};
  }
}

Listing list(Job& job) {
  jest().prepare(job);
  for (const auto& word : script_call(job.command).script) {
    for (const auto& option : {k_output_file, k_filter, k_skip_filter, k_threshold}) {
      if (contains(option, before_first(word, "=")))
        throw UnsupportedCommand("the script's {} would clash with ours; give it after the script's name", option[0]);
    }
  }
  const std::string output = query_jest(job, "--listTests");
  std::string files;
  for (const auto line : lines_of(output)) {
    if (line.starts_with('/')) files.append(line).append("\n");
  }
  // Any program may print nothing, so an empty list counts only if the command also shows Jest's configuration.
  job.has_chosen_no_tests = files.empty() && !global_config(job).is_null();
  return job.has_chosen_no_tests ? Listing() : job.listed(files);
}

bool has_threshold(const Json& config) {
  return field(config, "collectCoverage") == true && !field(config, "coverageThreshold").empty();
}

// Returns the source of a --filter module. Jest takes only one, so ours calls the user's. Jest 30 wants paths from a
// filter and earlier versions want objects; each ignores the other kind, so ours returns both.
std::string filter_for(const Job& job, const Json& config, Tests unwanted) {
  Json files = Json::array();
  for (const auto& test : unwanted) files.push_back(job.absolute_file(test));
  return fmt::format(R"(const unwanted = new Set({}), own = {};
module.exports = async (all) => {{
  const paths = own ? (await require(own)(all)).filtered.map((each) => each.test || each) : all;
  return {{filtered: paths.filter((path) => !unwanted.has(path)).flatMap((test) => [test, {{test}}])}};
}};
)",
                     json_text(files),
                     json_text(field(config, "skipFilter") == true ? Json() : field(config, "filter")));
}

// A built-in reporter's name, or the file of any other. It stands alone, or in a pair with its options.
std::string name_of(const Json& reporter) {
  return (reporter.is_array() ? reporter.at(0) : reporter).get<std::string>();
}

// An import takes a URL, in which %, # and ? must be escaped.
std::string import_path(const std::string& file) {
  return replace_all(replace_all(replace_all(file, "%", "%25"), "#", "%23"), "?", "%3F");
}

// --reporters replaces those of the configuration, so they are named again. It takes no options, so a reporter that has
// some is started by a file that knows them.
Words reporters_of(Job& job, const Json& config) {
  if (has_argument(job, "--reporters")) return {};
  Words options;
  for (const Json& reporter : list_in(config, "reporters")) {
    std::string name = name_of(reporter);
    if (reporter.size() == 2 && !reporter[1].empty() && is_file(name)) {
      name = job.scratch.new_file("reporter.mjs", fmt::format(R"(import loaded from {};
const Reporter = loaded.default || loaded;
export default function (config, options, context) {{ return new Reporter(config, {}, context); }}
)",
                                                              json_text(import_path(name)), json_text(reporter[1])));
    }
    options.push_back("--reporters=" + name);
  }
  return options.empty() ? Words{"--reporters=default"} : options;
}

// Jest shows its configuration as JSON, so a reporter's options may have lost functions if they come from a script.
bool can_name_reporters_again(const Job& job, const Json& config) {
  if (has_argument(job, "--reporters")) return true;
  const auto is_script = [&](const char* ending) {
    return is_file(text_in(config, "rootDir") + "/jest.config." + ending);
  };
  const bool is_json = !has_argument(job, "--config") && !has_argument(job, "-c") &&
                       std::ranges::none_of(std::array{"js", "cjs", "mjs", "ts", "cts", "mts"}, is_script);
  return std::ranges::all_of(list_in(config, "reporters"), [&](const Json& reporter) {
    const bool is_built_in = !is_file(name_of(reporter));
    return is_built_in ? reporter.size() < 2 || reporter[1].empty() : is_json;
  });
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const Json config = global_config(job);
  const std::string reporter = job.scratch.new_file("reporter.cjs", plugins().at("jest_reporter.cjs"));
  Words reports{job.scratch.new_path("jest.jsonl")};
  Words options;
  std::string filter;
  if (can_name_reporters_again(job, config)) {
    options = with(reporters_of(job, config), {"--reporters=" + reporter});
    if (!tests_to_run.others.empty()) filter = filter_for(job, config, tests_to_run.others);
  } else {
    // Jest's own report has to do. Our reporter is then made by the filter, only to watch the exit code.
    reports.push_back(value_of(job, k_output_file).value_or(job.scratch.new_path("jest.json")));
    if (!has_argument(job, "--json")) options.emplace_back("--json");
    if (!value_of(job, k_output_file)) options.push_back("--outputFile=" + reports.back());
    filter = fmt::format("{}new (require({}))();\n", filter_for(job, config, tests_to_run.others), json_text(reporter));
  }
  Words command = job.command;
  if (!filter.empty()) {
    command = without_option(without_option(command, k_filter), k_skip_filter);
    options.push_back("--filter=" + job.scratch.new_file("filter.cjs", filter));
  }
  if (!tests_to_run.others.empty() && has_threshold(config)) {
    job.lift_threshold();
    command = without_option(command, k_threshold);
    options.emplace_back("--coverageThreshold={}");
  }
  return {{.command = jest().with_ours(command, options),
           .variables = {"SMART_TESTS_LOG=" + reports.front()},
           .reports = reports}};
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
          .doubt = doubt};
}

}  // namespace smart_tests
