#include "predict/calibration.h"

#include <algorithm>

#include "base/sorted.h"
#include "predict/ranking.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_breaks_kept = 1000;
// Beyond the first, failures matter only if those ahead of them turn out to be flakes.
constexpr std::size_t k_failures_kept = 16;

}  // namespace

std::vector<ScoredFailure> score_break(const Run& run, std::span<const TestPath> new_failures, const Build& build,
                                       const History& history, const Model& model) {
  const auto known = [&](const TestOutcome& test) { return history.index_of(test.path, run.change).has_value(); };
  if (new_failures.empty() || std::ranges::none_of(run.tests, known)) return {};
  std::vector<TestPath> candidates;
  candidates.reserve(run.tests.size());
  for (const auto& test : run.tests) candidates.push_back(test.path);

  const auto depths_with = [&](const Change& change) {
    const Question question{.candidates = candidates, .change = change, .line = build.line(), .flavor = run.flavor};
    std::vector<float> depths(new_failures.size());
    for (const auto& test : rank_tests(history, question, model, Reasons::omit)) {
      const auto found = std::ranges::lower_bound(new_failures, test.path);
      if (found != new_failures.end() && *found == test.path) depths[found - new_failures.begin()] = test.depth;
    }
    return depths;
  };
  const auto depths = depths_with(run.change);
  const auto blind_depths = run.change.paths.empty() ? depths : depths_with(Change());

  std::vector<ScoredFailure> failures;
  failures.reserve(new_failures.size());
  for (std::size_t n = 0; n < new_failures.size(); ++n) {
    failures.push_back({.path = new_failures[n], .depth = depths[n], .blind_depth = blind_depths[n]});
  }
  std::ranges::stable_sort(failures, {},
                           [](const ScoredFailure& each) { return std::min(each.depth, each.blind_depth); });
  failures.resize(std::min(failures.size(), k_failures_kept));
  return failures;
}

void remember_break(History& history, FlavorIndex flavor, std::span<const ScoredFailure> failures) {
  Break scored{.build = history.builds, .flavor = flavor};
  for (const auto& failure : failures) {
    if (const auto index = history.index_of(failure.path)) {
      scored.failures.push_back({.test = *index, .depth = failure.depth, .blind_depth = failure.blind_depth});
    }
  }
  if (!scored.failures.empty()) history.breaks.push_back(std::move(scored));
  keep_last(history.breaks, k_breaks_kept);
}

std::vector<float> break_depths(const History& history, bool change_known) {
  std::vector<float> depths;
  for (const auto& past : history.breaks) {
    float first = 1;
    for (const auto& failure : past.failures)
      first = std::min(first, change_known ? failure.depth : failure.blind_depth);
    depths.push_back(first);
  }
  return depths;
}

}  // namespace smart_tests
