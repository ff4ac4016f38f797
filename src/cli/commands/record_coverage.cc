#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/values.h"
#include "domain/file_names.h"
#include "execute/tracing.h"
#include "runners/lcov_traces.h"
#include "runners/trace_log.h"
#include "system/console.h"
#include "system/environment.h"
#include "system/files.h"

namespace smart_tests {
namespace {

using Names = std::vector<std::string>;

bool is_named_as_coverage(std::string_view file) {
  return file.ends_with(".info") || file.ends_with(".lcov") || base_name(file) == "coverage.dat" ||
         (base_name(file).starts_with("trace.") && file.ends_with(".jsonl"));
}

Names coverage_files(const Names& arguments) {
  if (arguments.empty()) throw Error("name at least one file or folder of coverage");
  Names files;
  for (const auto& argument : arguments) {
    const bool is_pattern = argument.find_first_of("*?[") != std::string::npos && !is_file(argument);
    const std::size_t before = files.size();
    for (const auto& path : is_pattern ? paths_matching(argument) : Names{argument}) {
      if (is_directory(path)) {
        std::ranges::copy_if(files_below(normal_path(path)), std::back_inserter(files), is_named_as_coverage);
      } else {
        files.push_back(path);
      }
    }
    if (files.size() == before)
      throw Error("{}: no coverage is there; in a folder, it must be named *.info, *.lcov or coverage.dat", argument);
  }
  return files;
}

std::string some_of(const Names& names) {
  constexpr std::size_t k_shown = 5;
  return join(std::span(names).first(std::min(names.size(), k_shown)), ", ") +
         (names.size() > k_shown ? fmt::format(" and {} more", names.size() - k_shown) : "");
}

std::string some_of(const std::vector<TestPath>& tests) {
  Names names;
  std::ranges::transform(tests, std::back_inserter(names), &TestPath::display);
  return some_of(names);
}

void warn_of(const CoverageNames& names) {
  if (!names.unknown().empty())
    warn("no known test fits " + some_of(Names(names.unknown().begin(), names.unknown().end())));
  for (const auto& [name, tests] : names.ambiguous())
    warn(fmt::format("{} is left out, since it fits several tests: {}", name, some_of(tests)));
}

// A test that has failed might execute more another time. Returns those whose traces are dropped.
std::vector<TestPath> drop_failed(Context& context, const SessionName& session, RawTraces& raw) {
  std::set<TestPath> failed;
  for (const auto& failure : context.service().health.gate({.session = session.id}).failures) {
    for (std::size_t depth = 1; depth <= failure.path.depth(); ++depth) failed.insert(failure.path.ancestor(depth));
  }
  std::vector<TestPath> dropped;
  for (auto& entry : std::exchange(raw.entries, {})) {
    if (failed.contains(entry.test.path)) {
      dropped.push_back(entry.test.path);
    } else {
      raw.entries.push_back(std::move(entry));
    }
  }
  return dropped;
}

int run(Context& context) {
  const Arguments& arguments = context.arguments();
  const SessionName session = session_of(arguments);
  const Names files = coverage_files(arguments.positionals);
  if (!context.workspace().in_git) throw Error("coverage can be recorded only in a Git checkout of its sources");
  const auto known = context.service().selection.previous_tests(session, 0);
  if (known.empty()) throw Error("the suite has no known tests yet: run `record tests` first");
  Spelling spelling(context.workspace(), std::nullopt, false);
  CoverageNames names(known);
  LcovTraces traces;
  std::vector<TestPath> failed;
  if (is_file(files.front()) && trim(read_text(files.front())).starts_with('{')) {
    traces.raw = read_trace_logs(files, spelling, [&](const std::string& id) { return names.test_with_id(id); });
  } else {
    traces = read_lcov_traces(files, spelling, names);
    failed = drop_failed(context, session, traces.raw);
  }
  warn_of(names);
  if (!failed.empty()) warn("these have failed, and get no trace: " + some_of(failed));
  const std::size_t tests = record_traces(context, session, traces.raw, now());
  if (tests == 0 && failed.empty() && !traces.idle.empty())
    throw Error("no test has executed code of this repository: check the SF paths and the counts in {}", files.front());
  if (tests == 0 && failed.empty())
    throw Error(
        "none of the coverage is that of one known test, such as {}: name the test in TN, or by the file's name",
        known.front().display());
  if (!traces.idle.empty())
    warn("these have executed no code of this repository, and get no trace: " + some_of(traces.idle));
  say(fmt::format("{} the coverage of {}", context.recorded(), counted(tests, "test")));
  return 0;
}

}  // namespace

Command record_coverage_command() {
  return {.name = "coverage",
          .help = "Keep the LCOV coverage of each test as its trace",
          .options = {{"--session", "SESSION", "What `record session` printed, or @FILE (required)"}},
          .positionals = "FILE...",
          .run = run};
}

}  // namespace smart_tests
