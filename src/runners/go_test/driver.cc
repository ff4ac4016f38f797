#include <re2/re2.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"
#include "reports/json_fields.h"
#include "runners/command_lines.h"
#include "runners/go_test/command.h"
#include "runners/go_test/cover_profile.h"
#include "runners/runner_commands.h"
#include "system/process.h"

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

// Whether the words before `test` end in a Go command, such as `go`, `go1.22.0`, `gotip` or `richgo`, perhaps with -C.
bool is_go_program(const Words& program) {
  static const RE2 k_go(R"((?s)(.* |.*/)?(\w*go|go1[\w.]*|gotip)( -C[ =].*)?)");
  return RE2::FullMatch(join(program, " "), k_go);
}

std::string version_of(const Words& program) {
  std::string version;
  RE2::PartialMatch(run_process(with(program, {"version"})).output, R"(go version go([\d.]+))", &version);
  return version;
}

// The listing must write none of the command's profiles. It keeps -cover, so that the run can reuse what it builds.
std::string listing_text(const Job& job, const GoCommand& command, const std::string& pattern) {
  Words flags{"-json=false", "-list", pattern};
  if (!command.value("coverprofile").empty()) flags.emplace_back("-cover");
  const GoCommand bare = command.without(
      {"run", "json", "coverprofile", "cpuprofile", "memprofile", "blockprofile", "mutexprofile", "trace"});
  try {
    return job.output_of(bare.build(flags, command.packages()));
  } catch (const Error& error) {
    if (!is_go_program(command.program()))
      throw UnsupportedCommand("it does not list tests as Go does: {}", error.what());
    require_version("Go", version_of(command.program()), "1.10");
    throw;
  }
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
  if (!require_arguments_to_arrive(with(command.program(), {"test"}), {"go"}) && !is_go_program(command.program()))
    throw UnsupportedCommand("it is not `go test`");
  for (const char* name : {"c", "n", "list", "fuzz", "h", "help"}) {
    if (command.is_on(name)) throw UnsupportedCommand("with -{} it is no ordinary run of tests", name);
  }
  require_narrowable_filters(command);
  const std::string run = command.value("run");
  const std::string wanted = run.substr(0, find_outside_brackets(run, '/'));
  Listing listing = job.listed(listing_text(job, command, wanted.empty() ? "." : wanted));
  if (!command.value("bench").empty()) {
    if (listing.candidates.empty()) throw UnsupportedCommand("it runs only benchmarks");
    throw Error("a subset would lose or repeat the benchmarks of -bench");
  }
  // -list pays no heed to -skip. A pattern with a slash skips only subtests.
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

// Packages that can share one -run regex, and so one call, in which Go builds and runs them in parallel.
struct PackageGroup {
  Words packages;
  std::set<std::string> wanted;
  std::set<std::string> unwanted;
  std::size_t length = 0;

  [[nodiscard]] bool can_share_call_with(const PackageGroup& other) const {
    const auto overlap = [](const auto& few, const auto& many) {
      return std::ranges::any_of(few, [&](const auto& name) { return many.contains(name); });
    };
    return length + other.length < k_longest_arguments && !contains(packages, other.packages.front()) &&
           !overlap(other.wanted, unwanted) && !overlap(other.unwanted, wanted);
  }
};

std::vector<PackageGroup> groups_of(const TestsToRun& tests_to_run) {
  std::map<std::string, std::set<std::string>> listed;
  for (const Tests tests : {tests_to_run.tests, tests_to_run.others}) {
    for (const auto& test : tests) listed[test.name_of("class")].insert(test.name_of("testcase"));
  }
  std::vector<PackageGroup> pieces;
  for (const auto& test : tests_to_run.tests) {
    const std::string package = test.name_of("class");
    if (pieces.empty() || pieces.back().packages.front() != package || pieces.back().length > k_longest_arguments)
      pieces.push_back({.packages = {package}, .unwanted = listed[package], .length = package.size()});
    const std::string name = test.name_of("testcase");
    pieces.back().wanted.insert(name);
    pieces.back().unwanted.erase(name);
    pieces.back().length += name.size() + 1;
  }
  std::vector<PackageGroup> groups;
  for (auto& piece : pieces) {
    const auto found =
        std::ranges::find_if(groups, [&](const PackageGroup& group) { return group.can_share_call_with(piece); });
    PackageGroup& group = found != groups.end() ? *found : groups.emplace_back();
    append(group.packages, piece.packages);
    group.wanted.merge(piece.wanted);
    group.unwanted.merge(piece.unwanted);
    group.length += piece.length;
  }
  return groups;
}

std::string echo(std::string_view line) {
  const Json event = Json::parse(line, nullptr, false);
  const std::string output = event.is_object() ? text_in(event, "Output") : std::string(line);
  return output.starts_with("=== ") ? "" : output;
}

std::vector<Call> calls(Job& job, const TestsToRun& tests_to_run) {
  const GoCommand given(job.command);
  const GoCommand command =
      given.without({"run", "json"}).without(tests_to_run.is_quarantine ? Words{"failfast"} : Words());
  const auto call = [&](const Words& flags, const Words& packages) {
    return Call{.command = command.build(job.must_execute ? with(flags, {"-count=1"}) : flags, packages),
                .reports = {job.scratch.new_path("go.jsonl")},
                .echo = given.is_on("json") ? echo_unchanged : echo};
  };
  const std::string run = given.value("run");
  if (tests_to_run.others.empty()) return {call({"-json", "-run=" + run}, given.packages())};
  const std::string subtests = run.substr(find_outside_brackets(run, '/'));
  // A list of files makes a package without an import path, so they are kept. So is an empty list, with which Go tests
  // this folder and does not use its cache.
  const bool keeps_packages = given.packages().empty() || given.packages().front().ends_with(".go");
  std::vector<Call> all;
  for (const auto& group : groups_of(tests_to_run))
    all.push_back(call({"-json", "-run",
                        fmt::format("^({})${}", join(Words(group.wanted.begin(), group.wanted.end()), "|"), subtests)},
                       keeps_packages ? given.packages() : group.packages));
  return all;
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
          .after_call = gather_go_cover_profile};
}

}  // namespace smart_tests
