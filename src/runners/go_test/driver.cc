#include <re2/re2.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/go_test/command.h"
#include "runners/go_test/cover_profile.h"
#include "runners/go_test/listing.h"
#include "runners/go_test/package_groups.h"
#include "runners/go_test/tracing.h"
#include "runners/runner_commands.h"

namespace smart_tests {
namespace {

// Go splits a pattern at each `|` and `/` outside brackets. Returns the position of the first such `letter`, or the
// pattern's length.
std::size_t find_outside_brackets(std::string_view pattern, char letter) {
  int depth = 0;
  for (std::size_t n = 0; n < pattern.size(); ++n) {
    if (pattern[n] == letter && depth == 0) return n;
    if (pattern[n] == '(' || pattern[n] == '[') ++depth;
    if (pattern[n] == ')' || pattern[n] == ']') --depth;
    if (pattern[n] == '\\') ++n;
  }
  return pattern.size();
}

void require_narrowable_filters(const GoCommand& command) {
  const std::string run = command.value("run");
  if (find_outside_brackets(run, '/') < run.size() && find_outside_brackets(run, '|') < run.size())
    throw Error("-run has alternatives with subtests, which cannot be narrowed");
  for (const auto& word : command.test_arguments()) {
    if (contains(std::array{"-test.run", "-test.skip", "-test.bench"}, before_first(word, "=")))
      throw Error("{} after -args chooses the tests itself", word);
  }
}

Listing list(Job& job) {
  const GoCommand command(job.command);
  if (!require_arguments_to_arrive(with(command.program(), {"test"}), {"go"}) && !command.names_go())
    throw UnsupportedCommand("it is not `go test`");
  for (const char* name : {"c", "n", "list", "fuzz", "h", "help"}) {
    if (command.is_on(name)) throw UnsupportedCommand("with -{} it is no ordinary run of tests", name);
  }
  require_narrowable_filters(command);
  if (!can_be_traced(command)) job.trace_root.clear();
  const std::string run = command.value("run");
  const std::string wanted = run.substr(0, find_outside_brackets(run, '/'));
  Listing listing = list_go_tests(job, command, wanted.empty() ? "." : wanted);
  if (!command.value("bench").empty()) {
    if (listing.candidates.empty()) throw UnsupportedCommand("it runs only benchmarks");
    throw Error("a subset would lose or repeat the benchmarks of -bench");
  }
  // The listing pays no heed to -skip. A pattern with a slash skips only subtests.
  const std::string skip = command.value("skip");
  std::vector<std::string> whole_tests;
  for (const auto part : skip.contains('/') ? split(skip, "|") : std::vector<std::string_view>{skip}) {
    if (!part.empty() && !part.contains('/')) whole_tests.emplace_back(part);
  }
  const RE2 skipped(join(whole_tests, "|"), RE2::Quiet);
  std::erase_if(listing.candidates, [&](const TestPath& test) {
    return !whole_tests.empty() && RE2::PartialMatch(test.name_of("testcase"), skipped);
  });
  return listing;
}

std::string echo(std::string_view line) {
  const Json event = Json::parse(line, nullptr, false);
  const std::string output = event.is_object() ? text_in(event, "Output") : std::string(line);
  return output.starts_with("=== ") ? "" : output;
}

Call call_of(Job& job, const GoCommand& command, bool is_quarantine, Words flags, const Words& packages) {
  const GoTracer tracer = go_tracer_for(job);
  append(flags, tracer.flags);
  if (job.must_execute) flags.emplace_back("-count=1");
  if (job.fails_fast && !is_quarantine) flags.emplace_back("-failfast");
  const bool decides_on_stops = job.fails_fast || is_quarantine;
  return {.command = command.without(decides_on_stops ? Words{"json", "failfast"} : Words{"json"})
                         .build(with({"-json"}, flags), packages),
          .variables = tracer.variables,
          .reports = {job.scratch.new_path("go.jsonl")},
          .echo = command.is_on("json") ? echo_unchanged : echo};
}

// Go takes packages in the order in which they are first named, so the command's own patterns only add the rest.
Words all_packages(const GoCommand& command, const TestsToRun& tests_to_run) {
  if (tests_to_run.order.empty() || !command.names_import_paths()) return command.packages();
  return with(package_groups(tests_to_run).front().packages, command.packages());
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const GoCommand command(job.command);
  const bool is_quarantine = tests_to_run.is_quarantine;
  if (tests_to_run.others.empty())
    return {call_of(job, command, is_quarantine, {}, all_packages(command, tests_to_run))};
  auto groups = package_groups(tests_to_run);
  // Go also builds and vets the packages that have no listed tests, so they go along, under no filter that could hide a
  // test of theirs. They do so in a retry too, since -failfast may have cut off their failure.
  if (!is_quarantine && !groups.empty() && !job.configuration.empty()) {
    const auto whole = std::ranges::find_if(groups, [](const PackageGroup& group) { return group.wanted.empty(); });
    Words& packages = (whole != groups.end() ? *whole : groups.emplace_back()).packages;
    for (const auto package : lines_of(std::string_view(job.configuration))) packages.emplace_back(package);
  }
  const std::string run = command.value("run");
  const std::string subtests = run.substr(find_outside_brackets(run, '/'));
  std::vector<Call> all;
  for (const auto& [packages, wanted] : groups) {
    const Words filter{"-run", fmt::format("^({})${}", join(Words(wanted.begin(), wanted.end()), "|"), subtests)};
    all.push_back(call_of(job, wanted.empty() ? command : command.without({"run"}), is_quarantine,
                          wanted.empty() ? Words() : filter,
                          command.names_import_paths() ? packages : command.packages()));
  }
  return all;
}

// Before Go 1.23, -failfast stops only the package that has failed.
bool can_run_in_parts(Job& job) {
  return strverscmp(GoCommand(job.command).version().c_str(), "1.23") < 0;
}

void after_call(const Job& job) {
  gather_go_cover_profile(job);
  write_go_trace_log(job);
}

}  // namespace

// A TestMain may fail a package for what any of its tests did, so a package is retried whole.
Driver go_test_driver() {
  return {.name = "go-test",
          .list = list,
          .calls = calls,
          .stop_signal = SIGINT,
          .failure_code = 1,
          .retry_depth = 1,
          .after_call = after_call,
          .can_run_in_parts = can_run_in_parts,
          .can_trace = true};
}

}  // namespace smart_tests
