#include "predict/flakes.h"

#include <algorithm>

#include "base/sorted.h"

namespace smart_tests {
namespace {

// A retry comes soon, or never.
constexpr std::size_t k_failed_runs_kept = 200;
constexpr std::size_t k_open_failures_kept = 100'000;

void take_back(History& history, const FailedRun& run, const OpenFailure& failure) {
  TestStats& test = history.test(failure.test);
  --test.failures;
  ++test.flakes;
  if (const auto age = test.runs - failure.run; age < 64) test.recent_failures &= ~(std::uint64_t{1} << age);
  for (auto& past : history.breaks) {
    if (past.build != run.build || past.flavor != run.flavor) continue;
    std::erase_if(past.failures, [&](const NewFailure& each) { return each.test == failure.test; });
  }
}

}  // namespace

void remember_failures(History& history, FailedRun run) {
  if (run.failures.empty()) return;
  auto& runs = history.failed_runs;
  runs.push_back(std::move(run));
  std::size_t kept = 0;
  for (std::size_t failures = 0; kept < std::min(runs.size(), k_failed_runs_kept) && failures < k_open_failures_kept;) {
    failures += runs[runs.size() - ++kept].failures.size();
  }
  keep_last(runs, kept);
}

std::vector<TestIndex> settle_flakes(History& history, std::string_view code, FlavorIndex flavor,
                                     std::span<const CaseId> passed_cases) {
  std::vector<TestIndex> still_failing;
  for (auto& run : history.failed_runs) {
    if (run.code != code || run.flavor != flavor) continue;
    for (auto& failure : run.failures) {
      std::erase_if(failure.cases, [&](CaseId id) { return sorted_contains(passed_cases, id); });
      if (failure.cases.empty()) take_back(history, run, failure);
      if (!failure.cases.empty()) still_failing.push_back(failure.test);
    }
    std::erase_if(run.failures, [](const OpenFailure& failure) { return failure.cases.empty(); });
  }
  std::erase_if(history.failed_runs, [](const FailedRun& run) { return run.failures.empty(); });
  std::erase_if(history.breaks, [](const Break& past) { return past.failures.empty(); });
  sort_unique(still_failing);
  return still_failing;
}

}  // namespace smart_tests
