#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/path_index.h"
#include "domain/runner_names.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/listing.h"
#include "runners/plugins.h"
#include "runners/pytest/dependencies.h"
#include "runners/pytest/known_tests.h"
#include "runners/runner_commands.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

Words programs() {
  return {"pytest", "py.test", "pytest-3"};
}

// `ignored` has the files that pytest is not to import, one on each line.
Call with_plugin(Job& job, Words options, const std::string& ignored) {
  const std::string folder = job.next_call_folder();
  if (job.fails_fast) options.emplace_back("--maxfail=1");
  write_file(folder + "/ignored", ignored);
  const auto install = [&](const char* name) { write_file(job.scratch.path() + "/" + name, plugins().at(name)); };
  install("smart_tests_plugin.py");
  if (job.has_queue) {
    install("smart_tests_queue.py");
    append(options, {"-p", "smart_tests_queue"});
  }
  Words variables;
  if (!job.trace_root.empty() && !contains(options, "--collect-only")) {
    for (const char* name : {"smart_tests_tracer.py", "smart_tests_tracing.py", "smart_tests_watchers.py"})
      install(name);
    write_file(job.scratch.path() + "/children/sitecustomize.py", plugins().at("pytest_child.py"));
    append(options, {"-p", "smart_tests_tracing"});
    variables.push_back("SMART_TESTS_TRACE_ROOT=" + job.trace_root);
  }
  const std::string others = environment("PYTHONPATH");
  Words command = job.command;
  for (auto& word : command) {
    if (word.starts_with("PYTHONPATH=")) word += ":" + job.scratch.path();
  }
  return {.command = with_options(command, programs(), with({"-p", "smart_tests_plugin"}, options)),
          .variables = with(variables, {"PYTHONPATH=" + job.scratch.path() + (others.empty() ? "" : ":" + others)}),
          .reports = {folder + "/pytest.jsonl"},
          .folder = folder};
}

// The plugin leaves pytest's version beside itself as it loads, which is before any code of the project can fail.
void require_plugin(Job& job) {
  const std::string version = job.scratch.path() + "/pytest_version.txt";
  try {
    if (!is_file(version))
      throw UnsupportedCommand("it does not start pytest with our plugin, which needs our arguments and PYTHONPATH");
    require_version("pytest", read_text(version), "6.2");
  } catch (const UnsupportedCommand&) {
    // A command that has passed without the plugin has run as it is. Any other may have failed because of us.
    if (job.waiting && !job.waiting->has_passed()) job.waiting.reset();
    throw;
  }
}

// Has pytest list the tests, apart from those of the files that are known already. If there are no such files, that is
// the start of the run itself.
Json ask_pytest(Job& job, KnownTests& known) {
  std::string ignored;
  for (const auto& [path, file] : known.files()) ignored += job.names.spelling.workspace().absolute(path) + "\n";
  const Micros start = stopwatch();
  std::optional<std::string> text;
  try {
    text = ignored.empty() && !job.only_lists ? job.start_and_list(with_plugin(job, {}, ""))
                                              : job.list_only(with_plugin(job, {"--collect-only", "-qq"}, ignored));
  } catch (const Error&) {
    if (!job.only_lists) require_plugin(job);
    throw;
  }
  require_plugin(job);
  if (!text) throw Error("pytest has ended before it listed them");
  Json listing = parse_json(*text);
  if (const auto errors = texts_in(listing, "errors"); !errors.empty())
    throw Error("pytest cannot collect {}", errors.front());
  known.add(listing, stopwatch() - start);
  return listing;
}

Listing listing_from(Job& job, const KnownTests& known) {
  Listing listing;
  PatternTable& tags = listing.tags.emplace();
  for (const auto& [path, file] : known.files()) {
    const std::string absolute =
        file.listed_as.empty() ? job.names.spelling.workspace().absolute(path) : file.listed_as;
    for (const std::string_view line : file.tests) {
      const auto names = before_first(line, "\t");
      const std::string id = absolute + std::string(names);
      const TestPath& test = listing.candidates.emplace_back(pytest_path(path, id));
      job.names.as_given[test.text()] = id;
      if (file.listed_as.empty()) job.remembered.push_back(test);
      for (const auto marker : split(line.substr(names.size()), "\t")) {
        if (!marker.empty()) tags[lower(marker)].push_back(test.text());
      }
    }
  }
  return listing;
}

Listing list(Job& job) {
  require_reachable_runner(job.command, programs());
  require_ordinary_run(
      job.command, programs(),
      {"--co", "--collect-only", "--collectonly", "--fixtures", "--funcargs", "--fixtures-per-test", "--markers",
       "--setup-only", "--setup-plan", "--cache-show", "--looponfail", "--help", "-h", "--version", "-V"});
  KnownTests known(job);
  if (job.may_leave_out) known.recall();
  if (known.is_complete()) return listing_from(job, known);
  if (!known.is_worth_completing()) known.forget();
  const Json listed = ask_pytest(job, known);
  // Stepwise mode forgets where it had stopped if that test is left out.
  if (contains(texts_in(listed, "options"), "stepwise")) throw Error("--stepwise chooses the tests itself");
  Listing listing = listing_from(job, known);
  const auto path_of = [&](std::string_view id) {
    return pytest_path(job.names.spelling.stored(before_first(id, "::")), id);
  };
  for (const auto& [test, needs] : pytest_dependencies(field(listed, "dependencies")))
    listing.dependencies.push_back({.test = path_of(test), .needs = path_of(needs)});
  return listing;
}

// The files that hold no wanted test, and so need not be imported.
std::string files_to_ignore(Job& job, const TestsToRun& tests_to_run) {
  std::set<std::string_view> seen;
  for (const auto& test : tests_to_run.tests) seen.insert(test.prefix(1));
  std::string lines;
  for (const auto& test : tests_to_run.others) {
    const std::string& id = job.names.as_given[test.text()];
    if (seen.insert(test.prefix(1)).second && !id.contains("__init__.py::"))
      lines.append(before_first(id, "::")).append("\n");
  }
  return lines;
}

Words ids_of(Job& job, Tests tests) {
  Words ids;
  for (const auto& test : tests) ids.push_back(job.names.as_given[test.text()]);
  return ids;
}

Json task_for(Job& job, const TestsToRun& tests_to_run) {
  const auto id_of = [&](const TestPath& test) -> const std::string& { return job.names.as_given[test.text()]; };
  Words order;
  for (const auto& test : tests_to_run.order) {
    if (const auto file = before_first(id_of(test), "::"); order.empty() || order.back() != file)
      order.emplace_back(file);
  }
  Words remembered;
  const PathIndex is_remembered(job.remembered);
  for (const auto& test : tests_to_run.tests) {
    if (is_remembered.contains(test)) remembered.push_back(id_of(test));
  }
  Words quarantined;
  for (const auto& test : job.queued.empty() || job.quarantine.empty() ? tests_to_run.tests : job.queued) {
    if (!job.quarantine.covers(test)) continue;
    const std::string& id = id_of(test);
    // Parameters may have other ids in the next process, so a function that is covered whole is named without them.
    const bool is_whole = job.quarantine.covers(TestPath::from_canonical(test.stable_part()));
    quarantined.push_back(is_whole ? id.substr(0, id.find('[', id.find("::"))) : id);
  }
  return {{"unwanted", ids_of(job, tests_to_run.others)},
          {"order", order},
          {"remembered", remembered},
          {"quarantined", quarantined},
          {"has_retries", job.has_retries},
          {"traces", !job.trace_root.empty()}};
}

// Under --queue pytest collects all tests that may come, and stays for them. The plugin leaves a file if it cannot.
std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const bool has_stayed = job.waiting && job.waiting->has_had_a_task();
  const bool may_stay =
      !job.queued.empty() && !job.must_execute && !is_file(job.scratch.path() + "/pytest_cannot_stay");
  std::vector<TestPath> later;
  std::vector<TestPath> never;
  for (const auto& test : has_stayed ? Tests() : tests_to_run.others)
    (may_stay && sorted_contains(job.queued, test) ? later : never).push_back(test);
  Call call = with_plugin(
      job, {},
      job.waiting ? "" : files_to_ignore(job, {.tests = may_stay ? job.queued : tests_to_run.tests, .others = never}));
  Json task = task_for(job, {.tests = tests_to_run.tests, .others = never, .order = tests_to_run.order});
  if (has_stayed) task["batch"] = ids_of(job, tests_to_run.tests);
  if (may_stay) task["later"] = ids_of(job, later);
  call.task = json_text(task);
  call.may_stay = may_stay;
  call.reports.push_back(call.folder + "/absent.jsonl");
  return {call};
}

// If a remembered test has turned out to be gone, the tests depend on something that the notes do not cover.
void check_notes(const Job& job) {
  if (!expand_glob(job.scratch.path() + "/*/absent.jsonl").empty()) job.remember("");
}

}  // namespace

Driver pytest_driver() {
  return {.name = "pytest",
          .list = list,
          .calls = calls,
          .stop_signal = SIGINT,
          .failure_code = 1,
          .isolation = Isolation::expected_failure,
          .after_call = check_notes,
          .can_trace = true};
}

}  // namespace smart_tests
