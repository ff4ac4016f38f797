#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "domain/runner_names.h"
#include "runners/command_lines.h"
#include "runners/listing.h"
#include "runners/plugins.h"
#include "runners/pytest/dependencies.h"
#include "runners/runner_commands.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

Words programs() {
  return {"pytest", "py.test", "pytest-3"};
}

Call with_plugin(Job& job, const Words& options) {
  write_file(job.scratch.path() + "/smart_tests_plugin.py", plugins().at("pytest_plugin.py"));
  const std::string others = environment("PYTHONPATH");
  Words command = job.command;
  for (auto& word : command) {
    if (word.starts_with("PYTHONPATH=")) word += ":" + job.scratch.path();
  }
  return {.command = with_options(command, programs(), with({"-p", "smart_tests_plugin"}, options)),
          .variables = {"PYTHONPATH=" + job.scratch.path() + (others.empty() ? "" : ":" + others)}};
}

// The plugin leaves pytest's version beside itself as it loads, which is before any code of the project can fail.
void require_plugin(const Job& job) {
  const std::string version = job.scratch.path() + "/pytest_version.txt";
  if (!is_file(version))
    throw UnsupportedCommand("it does not start pytest with our plugin, which needs our arguments and PYTHONPATH");
  require_version("pytest", read_text(version), "6.2");
}

Listing list(Job& job) {
  require_reachable_runner(job.command, programs());
  require_ordinary_run(
      job.command, programs(),
      {"--co", "--collect-only", "--collectonly", "--fixtures", "--funcargs", "--fixtures-per-test", "--markers",
       "--setup-only", "--setup-plan", "--cache-show", "--looponfail", "--help", "-h", "--version", "-V"});
  const std::string ids = job.scratch.new_path("ids.txt");
  const std::string marked = job.scratch.new_path("dependencies.json");
  const Call call =
      with_plugin(job, {"--collect-only", "-qq", "--smart-tests-list=" + ids, "--smart-tests-dependencies=" + marked});
  try {
    job.output_of(call.command, call.variables);
  } catch (const Error&) {
    require_plugin(job);
    throw;
  }
  require_plugin(job);
  // Stepwise mode forgets where it had stopped if that test is left out.
  if (const std::string option =
          option_among(job.command, programs(), {"--sw", "--stepwise", "--sw-skip", "--stepwise-skip"});
      !option.empty())
    throw Error("{} chooses the tests itself", option);
  const auto path_of = [&](std::string_view id) {
    return pytest_path(job.names.spelling.stored(before_first(id, "::")), id);
  };
  Listing listing;
  PatternTable& tags = listing.tags.emplace();
  for_each_line(read_text(ids), "pytest's listing", [&](std::string_view line) {
    const auto id = before_first(line, "\t");
    const TestPath& test = listing.candidates.emplace_back(path_of(id));
    job.names.as_given[test.text()] = id;
    for (const auto marker : split(line.substr(id.size()), "\t")) {
      if (!marker.empty()) tags[lower(marker)].push_back(test.text());
    }
  });
  for (const auto& [test, needs] : pytest_dependencies(parse_json(read_text(marked))))
    listing.dependencies.push_back({.test = path_of(test), .needs = path_of(needs)});
  return listing;
}

// Returns the ids to leave out, and the files that hold no wanted test and so need not be imported.
std::string ids_to_skip(Job& job, const TestsToRun& tests_to_run) {
  std::set<std::string_view> needed;
  for (const auto& test : tests_to_run.tests) needed.insert(test.prefix(1));
  std::string lines;
  for (const auto& test : tests_to_run.others) {
    const std::string& id = job.names.as_given[test.text()];
    lines.append(id).append("\n");
    if (needed.insert(test.prefix(1)).second && !id.contains("__init__.py::"))
      lines.append(before_first(id, "::")).append("\n");
  }
  return lines;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const std::string log = job.scratch.new_path("pytest.jsonl");
  Words options{"--smart-tests-log=" + log};
  if (job.has_retries) options.emplace_back("--smart-tests-retries=1");
  if (!tests_to_run.others.empty())
    options.push_back("--smart-tests-skip=" + job.scratch.new_file("skip.txt", ids_to_skip(job, tests_to_run)));
  std::string quarantined;
  for (const auto& test : tests_to_run.tests) {
    if (!job.quarantine.covers(test)) continue;
    const std::string& id = job.names.as_given[test.text()];
    // Parameters may have other ids in the next process, so a function that is covered whole is named without them.
    const bool is_whole = job.quarantine.covers(TestPath::from_canonical(test.stable_part()));
    quarantined.append(is_whole ? id.substr(0, id.find('[', id.find("::"))) : id).append("\n");
  }
  if (!quarantined.empty())
    options.push_back("--smart-tests-quarantine=" + job.scratch.new_file("quarantine.txt", quarantined));
  Call call = with_plugin(job, options);
  call.reports = {log};
  return {call};
}

}  // namespace

Driver pytest_driver() {
  return {.name = "pytest",
          .list = list,
          .calls = calls,
          .stop_signal = SIGINT,
          .failure_code = 1,
          .isolation = Isolation::expected_failure};
}

}  // namespace smart_tests
