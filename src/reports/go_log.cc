#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/text.h"
#include "reports/formats.h"
#include "reports/go_times.h"
#include "reports/json_fields.h"
#include "reports/report_values.h"

namespace smart_tests {
namespace {

struct GoTest {
  std::vector<CaseResult> attempts;
  ClippedText output;
  bool running = false;
  bool is_parallel = false;
  Micros parallel_subtests = 0;      // Go leaves their time out of the test's.
  std::size_t earlier_attempts = 0;  // How many of its attempts are from earlier runs of its package.

  void finish(Status status, std::optional<Micros> duration) {
    if (duration) *duration += std::exchange(parallel_subtests, 0);
    CaseResult& result = attempts.emplace_back(CaseResult{.status = status, .duration = duration});
    (status == Status::failed ? result.errors : result.output) = output.take();
    running = false;
  }
};

struct GoPackage {
  std::map<std::string, GoTest> tests;  // The package's own output and failure have the empty name.
  bool running = false;
  // A test has failed in this run of the package, which explains the package's own failure.
  bool has_failed_test = false;
  bool has_passed = false;       // Its test binary has run and passed.
  bool has_begun_tests = false;  // Its TestMain, if it has one, has called for the tests.

  void finish(bool failed) {
    for (auto& [name, test] : tests) {
      // A panic or a timeout leaves tests without a result, and so does any benchmark.
      has_failed_test |= test.running;
      if (test.running) test.finish(failed ? Status::failed : Status::passed, std::nullopt);
    }
    if (failed && !has_failed_test) tests[""].finish(Status::failed, std::nullopt);
    if (has_passed && !has_begun_tests && tests[""].attempts.empty()) {
      tests[""].attempts.push_back({.status = Status::skipped, .errors = "Its TestMain has chosen to run no test"});
    }
    running = has_failed_test = false;
    mark_retries();
  }

  // gotestsum runs a package again with just the tests that had failed. Any other run of a test, as under -count, is no
  // retry.
  void mark_retries() {
    const auto had_failed = [&](const std::string& name) {
      const GoTest& test = tests[std::string(before_first(name, "/"))];
      return std::ranges::any_of(std::span(test.attempts).first(test.earlier_attempts), [](const CaseResult& result) {
        return result.status == Status::failed || result.status == Status::retried;
      });
    };
    const bool is_retry = std::ranges::all_of(tests, [&](const auto& entry) {
      return entry.second.attempts.size() == entry.second.earlier_attempts || had_failed(entry.first);
    });
    for (auto& [name, test] : tests) {
      const bool ran_again = is_retry && test.attempts.size() > test.earlier_attempts;
      for (auto& result : std::span(test.attempts).first(ran_again ? test.earlier_attempts : 0)) {
        if (result.status == Status::failed) result.status = Status::retried;
      }
      test.earlier_attempts = test.attempts.size();
    }
  }

  void note(const Json& event) {
    const std::string action = text_in(event, "Action");
    const std::string name = text_in(event, "Test");
    GoTest& test = tests[name];
    const std::string output = text_in(event, "Output");
    if (!output.starts_with("=== ") && !trim(output).starts_with("--- PASS")) test.output.append(output);
    if (action == "start" || action == "run") running = true;
    if (action == "run") test.running = true;
    test.is_parallel |= action == "pause";
    has_passed |= output.starts_with("ok  \t");
    has_begun_tests |= !name.empty() || output.ends_with("PASS\n") || output.contains("no tests to run");
    if (action != "pass" && action != "fail" && action != "skip") return;
    if (name.empty()) {
      finish(action == "fail");
    } else {
      has_failed_test |= action == "fail";
      const auto duration = duration_in(event, "Elapsed", 1);
      test.finish(status_named(action), duration);
      if (test.is_parallel && name.contains('/'))
        tests[std::string(before_first(name, "/"))].parallel_subtests += duration.value_or(0);
    }
  }
};

}  // namespace

// Reads the output of `go test -json`.
bool read_go_log(const EventLog& log, const CaseSink& sink) {
  std::map<std::string, GoPackage> packages;
  std::map<std::string, ClippedText> builds;
  GoTimes times;
  log([&](const Json& event) {
    if (event.contains("ImportPath")) {
      builds[text_in(event, "ImportPath")].append(text_in(event, "Output"));
      return;
    }
    GoPackage& package = packages[text_in(event, "Package")];
    if (event.contains("FailedBuild"))
      package.tests[""].output.append(ClippedText(builds[text_in(event, "FailedBuild")]).take());
    package.note(event);
    times.note(event);
  });
  for (auto& [path, package] : packages) {
    for (auto& [name, test] : package.tests) {
      for (auto& result : test.attempts) {
        if (result.status == Status::passed && &result != &test.attempts.back()) continue;
        // A panic or a time-out ends the package's process, with the tests that had not run yet.
        if (result.status == Status::failed && ("\n" + result.errors).contains("\npanic: "))
          sink({.stopped_early = fmt::format("package {} panicked or timed out", path)});
        if (!name.contains('/') && times.is_cached(path) && result.duration > 0)
          sink({.cached = result.duration.value_or(0)});
        sink({.suite = path, .class_name = path, .name = name, .result = std::move(result)});
      }
    }
  }
  times.report(sink);
  return std::ranges::none_of(packages, [](const auto& package) { return package.second.running; });
}

}  // namespace smart_tests
