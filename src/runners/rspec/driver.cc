#include <re2/re2.h>

#include <csignal>

#include "base/sorted.h"
#include "base/text.h"
#include "domain/file_names.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/listing.h"
#include "runners/plugins.h"
#include "runners/rspec/empty_files.h"
#include "runners/runner_commands.h"
#include "runners/selectors.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

// Returns the options and the variables that start the tracer. RUBYOPT has no way to quote a space.
std::pair<Words, Words> tracer_for(Job& job) {
  const std::string& folder = job.scratch.path();
  if (folder.find_first_of(" \t\n") != std::string::npos) job.trace_root.clear();
  if (job.trace_root.empty()) return {};
  for (const char* name : {"rspec_tracer.rb", "rspec_trace_hooks.rb", "rspec_tracing.rb"})
    write_file(folder + "/" + name, plugins().at(name));
  return {{"--require", folder + "/rspec_tracing.rb"},
          {"SMART_TESTS_TRACE_ROOT=" + job.trace_root,
           fmt::format("RUBYOPT={} -r{}/rspec_tracer.rb", environment("RUBYOPT"), folder)}};
}

// `detail` says what the plugin lists: the "names" of files before it loads any, the "files" that have examples, or
// those and their "examples".
Call with_plugin(Job& job, const char* detail) {
  const std::string folder = job.next_call_folder();
  Words options{"--require", job.scratch.new_file("rspec_plugin.rb", plugins().at("rspec_plugin.rb"))};
  const auto [tracer_options, tracer_variables] = tracer_for(job);
  append(options, tracer_options);
  if (job.fails_fast) options.emplace_back("--fail-fast");
  if (job.only_lists) options.emplace_back("--dry-run");
  return {.command = with_options(job.command, {"rspec"}, options),
          .variables = with({fmt::format("SMART_TESTS_DETAIL={}", detail)}, tracer_variables),
          .reports = {folder + "/rspec.jsonl"},
          .folder = folder};
}

// Only the plugin's files say whether the listing went well, because a coverage threshold may set the exit code.
Json ask_rspec(Job& job, const char* detail) {
  const Call call = with_plugin(job, detail);
  std::string problem = "RSpec ended before it had listed them";
  try {
    job.start_and_list(call);
  } catch (const Error& error) {
    problem = error.what();
  }
  const std::string& log = call.reports.front();
  if (!is_file(log)) {
    // A command that has passed without the plugin has run as it is. Any other may have failed because of us.
    if (job.waiting && !job.waiting->has_passed()) job.waiting.reset();
    throw UnsupportedCommand("it does not start RSpec with our plugin");
  }
  require_version("RSpec", text_in(parse_json(before_first(read_text(log), "\n")), "rspec"), "3.6");
  if (is_file(call.folder + "/listing")) return parse_json(read_text(call.folder + "/listing"));
  read_report(log, {.interrupted = true}, [&](const ReportedCase& failure) {
    if (failure.file.empty()) problem = before_first(trim(failure.result.errors), "\n");
  });
  throw Error("{:.300}", problem);
}

std::vector<TestPath> files_in(const Json& listing, const char* key, Job& job) {
  std::vector<TestPath> files;
  for (const auto& file : texts_in(listing, key)) files.push_back(file_candidate(file, job.names));
  sort_unique(files);
  return files;
}

// A file that is remembered as empty is no candidate, so it is never left out, and any example that it has gained runs.
Listing list(Job& job) {
  require_reachable_runner(job.command, {"rspec"});
  require_ordinary_run(job.command, {"rspec"},
                       {"--bisect", "--dry-run", "--drb", "-X", "--init", "--help", "-h", "--version", "-v"});
  if (const Words other = runner_in(job.command, {"parallel_rspec", "parallel_test", "turbo_tests"}); !other.empty())
    throw UnsupportedCommand("`{}` divides the files among several runners itself", other.back());
  if (const auto empty = job.may_leave_out && !job.only_lists ? recall_empty_files(job) : std::nullopt) {
    auto files = files_in(ask_rspec(job, "names"), "named", job);
    std::erase_if(files, [&](const TestPath& file) { return contains(*empty, file.file()); });
    return {.candidates = std::move(files)};
  }
  const Json listing = ask_rspec(job, "files");
  const auto named = files_in(listing, "named", job);
  auto with_examples = files_in(listing, "with_examples", job);
  Words empty;
  for (const auto& file : named) {
    if (!sorted_contains(with_examples, file)) empty.push_back(file.file());
  }
  // A file that only another file requires does not show before that one is loaded.
  if (!with_examples.empty() && std::ranges::includes(named, with_examples)) {
    remember_empty_files(job, empty);
  } else {
    job.remember("");
  }
  return {.candidates = std::move(with_examples)};
}

// Whether a quarantine has a wildcard that may stand for the descriptions of examples, and not for files.
bool needs_examples(const Job& job, const TestsToRun& tests_to_run) {
  return std::ranges::any_of(job.quarantine.names(), [&](const std::string& name) {
    if (is_test_path(name) || name.find_first_of("*?") == std::string::npos) return false;
    const TestPatterns pattern(Words{name});
    const auto is_covered = [&](const TestPath& file) { return !pattern.covering(file).empty(); };
    return std::ranges::none_of(tests_to_run.tests, is_covered) &&
           std::ranges::none_of(tests_to_run.others, is_covered);
  });
}

// The quarantine is known only after the listing, so RSpec has to start again to name the examples.
void list_examples(Job& job) {
  job.waiting.reset();
  const Json listing = parse_json(job.start_and_list(with_plugin(job, "examples")).value_or("{}"));
  for (const auto& id : texts_in(listing, "examples")) {
    const auto file = before_first(id, "\t");
    job.listed_cases[file_candidate(file, job.names).add("testcase", id.substr(file.size() + 1))] = id;
  }
}

// Each is an absolute file, followed by a tab and a description unless the whole file is in quarantine.
Words quarantined_ids(const Job& job, Tests files) {
  Words ids;
  for (const auto& file : files) {
    if (job.quarantine.covers(file)) ids.push_back(job.absolute_file(file));
  }
  for (const auto& [test, id] : job.listed_cases) {
    if (job.quarantine.covers(test)) ids.push_back(id);
  }
  for (const auto& name : job.quarantine.names()) {
    const std::string spelled = is_test_path(name) ? runner_spelling(TestPath::parse(name)) : name;
    if (const auto at = spelled.find("::"); at != std::string::npos) {
      ids.push_back(job.absolute_file(TestPath().add("file", normal_path(spelled.substr(0, at)))) + "\t" +
                    spelled.substr(at + 2));
    }
  }
  return ids;
}

// Whether the file defines something at its top level that other files may use without requiring it.
bool may_serve_other_files(const std::string& file) {
  static const RE2 k_definition(
      R"((?m)^(\xef\xbb\xbf)?((class|module|def) |shared_|[A-Z$]\w* *=|RSpec(\.configure|::Matchers))|RSpec\.shared_)",
      RE2::Latin1);
  return RE2::PartialMatch(bytes_if_any(file), k_definition);
}

// The task is a list of keys and values, each ended by a zero byte, since the plugin must not load a parser of JSON.
std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  if (job.waiting && !tests_to_run.tests.empty() && needs_examples(job, tests_to_run)) list_examples(job);
  Call call = with_plugin(job, "files");
  const auto add = [&](const char* key, const std::string& value) {
    call.task += fmt::format("{0}{2}{1}{2}", key, value, '\0');
  };
  if (!job.trace_root.empty()) write_file(call.folder + "/traced", "");
  add("task", "run");
  for (const auto& test : tests_to_run.tests) add("wanted", job.absolute_file(test));
  for (const auto& test : tests_to_run.order) add("order", job.absolute_file(test));
  for (const auto& test : tests_to_run.others) {
    const std::string file = job.absolute_file(test);
    add("unwanted", file);
    // A retry loads every file, so that it cannot fail for lack of one that the first attempt had.
    if (!job.must_execute && !may_serve_other_files(file)) add("unneeded", file);
  }
  for (const auto& part : job.parts) {
    const std::string file = job.absolute_file(TestPath::of_file(part.file));
    add(part.has_the_rest() ? "all_but_named" : "only_named", file);
    for (const auto& name : part.names) add("named", fmt::format("{}\t{}", file, name));
  }
  for (const auto& id : quarantined_ids(job, tests_to_run.tests)) add("quarantined", id);
  return {call};
}

// If other files have examples than were expected to, the next listing has to load them all again.
void check_notes(const Job& job) {
  if (!expand_glob(job.scratch.path() + "/*/unexpected").empty()) job.remember("");
}

}  // namespace

Driver rspec_driver() {
  return {.name = "rspec",
          .list = list,
          .calls = calls,
          .stop_signal = SIGINT,
          .interleaves_files = true,
          .isolation = Isolation::expected_failure,
          .after_call = check_notes,
          .takes_parts = true,
          .can_trace = true};
}

}  // namespace smart_tests
