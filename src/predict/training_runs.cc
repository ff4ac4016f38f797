#include "predict/training_runs.h"

#include <algorithm>

#include "base/digest.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_failures_of_a_kind = 8;
constexpr std::size_t k_passes_of_a_kind = 20;
// The extra blame that a run's new failures share, since finding them matters more than finding repeated ones.
constexpr float k_new_failure_weight = 0.7F;

using Drawn = std::vector<std::pair<std::uint64_t, std::size_t>>;

// Passing tests that looked likely to fail are few and teach the most, so they are sampled separately.
bool stands_out(const Features& test, const FeatureRow& row) {
  return test.names->own_file || !test.names->namesake.empty() || test.already_red() ||
         row.value(Feature::share_rank) < 0.1 || row.value(Feature::name_overlap_rank) < 0.05;
}

}  // namespace

bool is_mass_failure(const Run& run) {
  const auto failed = std::ranges::count(run.tests, Outcome::failed, &TestOutcome::outcome);
  const auto ran = std::ssize(run.tests) - std::ranges::count(run.tests, Outcome::skipped, &TestOutcome::outcome);
  // A small subset holds the tests that were expected to fail, so it is no mass failure if they all do.
  const auto offered = run.subsets.empty() ? ran : std::max(ran, std::ssize(run.subsets.front().plan->tests));
  return failed >= 10 && failed * 10 >= ran * 9 && ran * 5 >= offered;
}

bool is_newly_broken(const TestOutcome& result, const Features& test) {
  return result.outcome == Outcome::failed && !test.already_red() && !test.inherits_failure();
}

std::optional<TrainingRun> training_run_of(const Run& run, std::span<const TestPath> candidates,
                                           const FeatureTable& features, std::span<const TestOutcome* const> results,
                                           std::uint64_t seed) {
  if (std::ranges::find(run.tests, Outcome::failed, &TestOutcome::outcome) == run.tests.end()) return std::nullopt;
  Drawn broken;
  Drawn still_red;
  Drawn suspects;
  Drawn others;
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    const TestOutcome* result = results[n];
    if (result == nullptr || result->outcome == Outcome::skipped || result->outcome == Outcome::flaky) continue;
    Drawn& failures = is_newly_broken(*result, features[n]) ? broken : still_red;
    Drawn& passes = stands_out(features[n], features.row(n)) ? suspects : others;
    (result->outcome == Outcome::failed ? failures : passes).emplace_back(stable_hash(candidates[n].text(), seed), n);
  }
  const auto failures = static_cast<float>(broken.size() + still_red.size());
  if (failures == 0 || (suspects.empty() && others.empty()) || is_mass_failure(run)) return std::nullopt;

  TrainingRun training_run;
  const auto sample = [&](Drawn& drawn, std::size_t most, float blame) {
    const std::size_t kept = std::min(drawn.size(), most);
    std::ranges::partial_sort(drawn, drawn.begin() + static_cast<std::ptrdiff_t>(kept));
    for (const auto& [lot, n] : std::span(drawn).first(kept)) {
      const float stands_for = static_cast<float>(drawn.size()) / static_cast<float>(kept);
      training_run.examples.push_back({.row = features.row(n),
                                       .blame = blame * stands_for,
                                       .stands_for = stands_for,
                                       .test = blame > 0 ? stable_hash(candidates[n].text()) : 0});
    }
  };
  if (!broken.empty())
    sample(broken, k_failures_of_a_kind, (1 / failures) + (k_new_failure_weight / static_cast<float>(broken.size())));
  sample(still_red, k_failures_of_a_kind, 1 / failures);
  sample(suspects, k_passes_of_a_kind, 0);
  sample(others, k_passes_of_a_kind, 0);
  return training_run;
}

}  // namespace smart_tests
