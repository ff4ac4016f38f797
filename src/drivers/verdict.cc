#include "drivers/verdict.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "base/sorted.h"
#include "domain/altitude.h"

namespace smart_tests {
namespace {

// True if a case failed.
bool add_report(const Report& report, std::span<const TestPath> tests, std::vector<bool>& seen, Verdict& verdict) {
  verdict.reported |= !report.cases.empty();
  verdict.only_tests_failed &= report.error.empty();
  bool failed = false;
  for (const auto& result : report.cases) {
    const TestPath* test = candidate_of(tests, result.path);
    if (test != nullptr) seen[test - tests.data()] = true;
    if (test != nullptr && result.status == Status::skipped) verdict.skipping.push_back(*test);
    if (result.status == Status::passed) verdict.passed_cases.push_back(result.id());
    if (result.status != Status::failed) continue;
    verdict.failed_cases.push_back(result.id());
    failed = true;
    verdict.only_tests_failed &= test != nullptr && result.path.is_single_case() && !result.in_teardown;
    if (test != nullptr) verdict.failed.push_back(*test);
  }
  return failed;
}

}  // namespace

Verdict judge(std::span<const TestPath> tests, std::span<const CallOutcome> calls, std::optional<int> failure_code) {
  constexpr int k_first_shell_code = 126;
  Verdict verdict;
  std::vector<bool> seen(tests.size());
  for (const auto& call : calls) {
    bool failed = false;
    for (const auto& report : call.reports) failed |= add_report(report, tests, seen, verdict);
    if (call.exit_code == 0) continue;
    if (verdict.exit_code == 0) verdict.exit_code = call.exit_code;
    verdict.only_tests_failed &=
        failed && call.exit_code < k_first_shell_code && failure_code.value_or(call.exit_code) == call.exit_code;
  }
  sort_unique(verdict.failed);
  sort_unique(verdict.skipping);
  sort_unique(verdict.passed_cases);
  for (std::size_t n = 0; n < tests.size(); ++n) {
    if (!seen[n]) verdict.missing.push_back(tests[n]);
  }
  return verdict;
}

std::vector<TestPath> tests_to_retry(std::span<const TestPath> tests, const Verdict& verdict, std::size_t depth) {
  const auto group_of = [&](const TestPath& test) {
    return depth == 0 ? std::string_view(test.text()) : test.prefix(depth);
  };
  std::set<std::string_view> failed;
  for (const auto& test : verdict.failed) failed.insert(group_of(test));
  std::vector<TestPath> again;
  std::ranges::copy_if(tests, std::back_inserter(again), [&](const TestPath& test) {
    return failed.contains(group_of(test)) || sorted_contains(verdict.missing, test) ||
           sorted_contains(verdict.skipping, test);
  });
  return again;
}

}  // namespace smart_tests
