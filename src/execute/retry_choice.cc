#include "execute/retry_choice.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/sorted.h"
#include "domain/granularity.h"
#include "reports/report_reader.h"
#include "verdict/quarantine.h"

namespace smart_tests {
namespace {

bool exit_codes_are_for_tests(std::span<const Report> reports, std::optional<int> failure_code) {
  std::map<std::int64_t, bool> explained;  // For each call with a bad exit code: whether a failed test explains it.
  for (const auto& report : reports) {
    const RunnerExit ending = report.origin.ending.value_or(RunnerExit());
    if (ending.exit_code == 0) continue;
    if (ending.exit_code >= k_first_shell_code || failure_code.value_or(ending.exit_code) != ending.exit_code)
      return false;
    explained[ending.call] |= report.has_failure();
  }
  return std::ranges::all_of(explained, &std::pair<const std::int64_t, bool>::second);
}

void add_prerequisites(std::span<const Dependency> dependencies, std::set<TestPath>& tests) {
  for (bool grown = true; grown;) {
    grown = false;
    for (const auto& dependency : dependencies)
      grown |= tests.contains(dependency.test) && tests.insert(dependency.needs).second;
  }
}

// What an attempt showed of its tests.
struct Findings {
  std::set<const TestPath*> failed;
  std::set<const TestPath*> skipping;
  std::vector<bool> seen;
  bool failed_a_check = false;  // A check after the tests has failed, such as a coverage threshold.
};

// Returns nothing if something other than a test has failed.
std::optional<Findings> findings_in(std::span<const Report> reports, std::span<const TestPath> tests) {
  const TestPath check = TestPath().add("testsuite", k_after_the_tests);
  Findings found{.seen = std::vector<bool>(tests.size())};
  for (const auto& report : reports) {
    if (!report.error.empty()) return std::nullopt;
    for (const auto& result : report.cases) {
      const TestPath* test = candidate_of(tests, result.path);
      if (test != nullptr) found.seen[test - tests.data()] = true;
      if (result.status == Status::skipped) found.skipping.insert(test);
      const bool is_check = result.path == check;
      found.failed_a_check |= is_check;
      if (result.status != Status::failed || is_check) continue;
      if (test == nullptr || !is_a_test(result, report) || result.cause == Cause::teardown) return std::nullopt;
      found.failed.insert(test);
    }
  }
  return found;
}

}  // namespace

std::optional<Retry> retry_after(std::span<const Report> reports, std::span<const TestPath> tests,
                                 std::span<const Dependency> dependencies, std::optional<int> failure_code,
                                 std::size_t depth) {
  const auto found = findings_in(reports, tests);
  if (!found || found->failed.empty() || !exit_codes_are_for_tests(reports, failure_code)) return std::nullopt;
  const auto& [failed, skipping, seen, failed_a_check] = *found;
  if (failed_a_check) return Retry{.tests = {tests.begin(), tests.end()}, .failed = failed.size()};

  const auto group_of = [&](const TestPath& test) {
    return depth == 0 ? std::string_view(test.text()) : test.prefix(depth);
  };
  std::set<std::string_view> groups;
  for (const TestPath* test : failed) groups.insert(group_of(*test));
  std::set<TestPath> again;
  for (const auto& test : tests) {
    if (groups.contains(group_of(test)) || !seen[&test - tests.data()] || skipping.contains(&test)) again.insert(test);
  }
  add_prerequisites(dependencies, again);
  std::erase_if(again, [&](const TestPath& test) { return !sorted_contains(tests, test); });
  return Retry{.tests = {again.begin(), again.end()}, .failed = failed.size()};
}

}  // namespace smart_tests
