#include "predict/flakes.h"

#include <algorithm>

#include "base/digest.h"
#include "base/sorted.h"

namespace smart_tests {
namespace {

// A retry comes soon or not at all, so only the latest failures are kept.
constexpr std::size_t k_failed_runs_kept = 200;
constexpr std::size_t k_open_failures_kept = 100'000;

void clear_bit(std::uint64_t& bits, std::uint32_t age) {
  if (age < 64) bits &= ~(std::uint64_t{1} << age);
}

void take_back_counts(TestStats& test, FlavorIndex flavor, const OpenFailure& failure) {
  --test.failures;
  ++test.flakes;
  clear_bit(test.recent_failures, test.runs - failure.run);
  for (auto& stats : test.flavors) {
    if (stats.flavor == flavor) clear_bit(stats.recent_failures, stats.runs - failure.flavor_run);
  }
}

void take_back(History& history, const FailedRun& run, std::span<const TestIndex> flaky) {
  const auto of_this_run = [&](const auto& record) { return record.build == run.build && record.flavor == run.flavor; };
  const auto is_flaky = [&](const auto& failure) { return sorted_contains(flaky, failure.test); };
  if (const auto past = std::ranges::find_if(history.breaks, of_this_run); past != history.breaks.end())
    std::erase_if(past->failures, is_flaky);
  if (const auto past = std::ranges::find_if(history.episodes, of_this_run); past != history.episodes.end()) {
    past->failure_count -= static_cast<std::uint32_t>(std::erase_if(past->failures, is_flaky));
  }
  auto& training_runs = history.model.training_runs;
  const auto training_run = std::ranges::find_if(training_runs, of_this_run);
  if (training_run == training_runs.end()) return;
  std::vector<std::uint64_t> hashes;
  for (const TestIndex test : flaky) hashes.push_back(stable_hash(history.tests()[test].path.text()));
  std::erase_if(training_run->examples, [&](const TrainingRun::Example& example) {
    return example.blame > 0 && contains(hashes, example.test);
  });
  if (std::ranges::none_of(training_run->examples,
                           [](const TrainingRun::Example& example) { return example.blame > 0; }))
    training_runs.erase(training_run);
}

std::vector<TestIndex> failures_where(const History& history, std::optional<FlavorIndex> flavor, const auto& wanted) {
  std::vector<TestIndex> tests;
  for (const auto& run : history.failed_runs) {
    if (run.flavor != flavor || !wanted(run)) continue;
    for (const auto& failure : run.failures) tests.push_back(failure.test);
  }
  sort_unique(tests);
  return tests;
}

}  // namespace

std::vector<TestIndex> failures_on_code(const History& history, std::string_view code,
                                        std::optional<FlavorIndex> flavor) {
  return failures_where(history, flavor, [&](const FailedRun& run) { return run.code == code; });
}

std::vector<TestIndex> failures_at_commits(const History& history, std::span<const std::string> commits,
                                           std::optional<FlavorIndex> flavor) {
  return failures_where(history, flavor, [&](const FailedRun& run) {
    return !run.commits.empty() && sorted_contains(commits, run.commits.front());
  });
}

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

std::vector<TestIndex> reclassify_flakes(History& history, std::string_view code, FlavorIndex flavor,
                                         std::span<const CaseId> passed_cases) {
  std::vector<TestIndex> still_failing;
  for (auto& run : history.failed_runs) {
    if (run.code != code || run.flavor != flavor) continue;
    std::vector<TestIndex> flaky;
    for (auto& failure : run.failures) {
      std::erase_if(failure.cases, [&](CaseId id) { return sorted_contains(passed_cases, id); });
      (failure.cases.empty() ? flaky : still_failing).push_back(failure.test);
      if (failure.cases.empty() && failure.run != 0) take_back_counts(history.test(failure.test), flavor, failure);
    }
    sort_unique(flaky);
    if (!flaky.empty()) take_back(history, run, flaky);
    std::erase_if(run.failures, [](const OpenFailure& failure) { return failure.cases.empty(); });
  }
  std::erase_if(history.failed_runs, [](const FailedRun& run) { return run.failures.empty(); });
  std::erase_if(history.breaks, [](const Break& past) { return past.failures.empty(); });
  sort_unique(still_failing);
  return still_failing;
}

}  // namespace smart_tests
