#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "domain/json.h"
#include "drivers/command_lines.h"
#include "reports/json_fields.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

Listing list(Job& job) {
  const std::string output = Job::output_of(with(job.command, {"--listTests"}));
  std::string files;
  for (const auto line : lines_of(output)) {
    if (line.starts_with('/')) files.append(line).append("\n");
  }
  return job.listed(files);
}

// Jest 30 wants paths from a filter, and earlier versions want objects. Each passes over the other kind.
std::string filter_for(const Job& job, Tests unwanted) {
  Json files = Json::array();
  for (const auto& test : unwanted) files.push_back(job.absolute_file(test));
  return fmt::format(
      "const unwanted = new Set({});\nmodule.exports = (paths) => ({{filtered: paths.filter((path) => "
      "!unwanted.has(path)).flatMap((test) => [test, {{test}}])}});\n",
      json_text(files));
}

// Jest sets its exit code as the process exits, over one that a teardown or a reporter has set.
constexpr std::string_view k_exit_watcher = R"(
process.once('beforeExit', () => {
  if (!process.exitCode || !Object.keys(require.cache).some((file) => file.includes('/jest-cli/'))) return;
  const error = {testPathComponents: [{type: 'testsuite', name: 'after the tests'}], status: 'TEST_FAILED', stderr: `The exit code was set to ${process.exitCode}`};
  require('fs').writeFileSync(process.env.SMART_TESTS_ERRORS, JSON.stringify({testCases: [error]}));
});
)";

std::vector<Call> calls(Job& job, const Share& share) {
  const std::string report = option_value(job.command, "--outputFile").value_or(job.scratch.new_path("jest.json"));
  Call call{.command = job.command, .reports = {report}};
  if (!contains(job.command, "--json")) call.command.emplace_back("--json");
  if (!option_value(job.command, "--outputFile")) call.command.push_back("--outputFile=" + report);
  if (!share.others.empty())
    call.command.push_back("--filter=" + job.scratch.new_file("filter.cjs", filter_for(job, share.others)));
  if (job.may_excuse(share.tests)) {
    call.variables = {fmt::format("NODE_OPTIONS={} --require {}", environment("NODE_OPTIONS"),
                                  json_text(job.scratch.new_file("exit.cjs", k_exit_watcher))),
                      "SMART_TESTS_ERRORS=" + call.reports.emplace_back(job.scratch.new_path("errors.json"))};
  }
  return {call};
}

// Jest's report does not tell a missed threshold, or a reporter's error, from a failed test.
std::string doubt(const Job& job) {
  try {
    const std::string output = Job::output_of(with(job.command, {"--showConfig"}));
    // A package manager prints lines of its own around it.
    const std::string upto_its_end = output.substr(0, output.rfind("\n}") + 2);
    const Json shown = parse_json(upto_its_end.substr(std::min(upto_its_end.size(), upto_its_end.find("{\n"))));
    const Json& config = field(shown, "globalConfig");
    for (const Json& reporter : list_in(config, "reporters")) {
      const std::string file =
          reporter.is_array() && reporter.at(0).is_string() ? reporter.at(0).get<std::string>() : "";
      const std::string source = is_file(file) ? read_text(file) : "";
      if (source.contains("getLastError") || source.contains("_setError"))
        return fmt::format("the reporter {} may fail it too", file);
    }
    const bool checks_coverage =
        field(config, "collectCoverage") == true && !field(config, "coverageThreshold").empty();
    return checks_coverage ? "Jest may have missed its coverage threshold too" : "";
  } catch (const Error& error) {
    return fmt::format("Jest does not show its configuration ({})", error.what());
  }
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
