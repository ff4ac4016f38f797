#include "replay/scorecard.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/durations.h"
#include "predict/learning.h"
#include "select/selection.h"

namespace smart_tests {
namespace {

constexpr double k_least_saving = 0.2;

// A run's tests, with what each really cost and how it was ranked.
class JudgedRun {
 public:
  // `before` is the history of the earlier builds.
  JudgedRun(const Run& run, std::vector<const Plan*> plans, const History& before)
      : run_(run), plans_(std::move(plans)), keys_(run.tests.size()) {
    std::vector<Micros> known;
    for (const auto& test : run.tests) {
      if (test.duration) known.push_back(*test.duration);
    }
    const Micros typical = known.empty() ? k_second : median(known);
    for (const auto& test : run.tests) seconds_.push_back(seconds_of(test.duration.value_or(typical)));
    if (total_seconds() == 0) std::ranges::fill(seconds_, 1e-3);

    for (const Plan* plan : plans_) {
      auto& places = places_.emplace_back();
      for (const auto& test : plan->tests) {
        const auto rank = static_cast<double>(places.size());
        const std::size_t place = places.emplace_back(place_of(test.path));
        const auto index = before.index_of(test.path);
        const double since = index ? before.tests()[*index].runs_since_failure().value_or(10'000) : 10'000;
        const double expected = seconds_of(test.expected);
        keys_.at(place) = {rank, (1 + since) * expected, expected, 0};
      }
    }
  }

  [[nodiscard]] double total_seconds() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }

  void score(const Build& build, std::span<const TestPath> new_failures, GoalScore& score) const {
    std::vector<bool> selected(seconds_.size());
    bool untrained = false;
    for (std::size_t n = 0; n < plans_.size(); ++n) {
      const Selection selection = select_tests(*plans_[n], {.goal = score.goal});
      for (const Rank rank : selection.chosen) selected[places_[n][rank]] = true;
      untrained |= selection.basis == Basis::untrained;
    }
    for (std::size_t n = 0; n < selected.size(); ++n) score.selected_seconds += selected[n] ? seconds_[n] : 0;
    score.untrained_runs += untrained ? 1 : 0;
    if (new_failures.empty()) return;
    score.untrained_breaks += untrained ? 1 : 0;
    if (std::ranges::none_of(new_failures, [&](const TestPath& path) { return selected[place_of(path)]; }))
      score.misses.push_back({.build = build.name, .test = new_failures.front()});
  }

  [[nodiscard]] double time_to_catch(std::size_t ranker, std::span<const TestPath> new_failures,
                                     std::uint64_t seed) const {
    const auto key = [&](std::size_t n) {
      return std::pair(keys_[n].at(ranker), stable_hash(run_.tests[n].path.text(), seed));
    };
    auto first = key(place_of(new_failures.front()));
    for (const auto& path : new_failures) first = std::min(first, key(place_of(path)));
    double spent = 0;
    for (std::size_t n = 0; n < seconds_.size(); ++n) spent += key(n) <= first ? seconds_[n] : 0;
    return spent / total_seconds();
  }

 private:
  [[nodiscard]] std::size_t place_of(const TestPath& path) const { return run_.find(path) - run_.tests.data(); }

  const Run& run_;
  std::vector<const Plan*> plans_;
  std::vector<std::vector<std::size_t>> places_;  // For each plan and rank, the test's index in the run.
  std::vector<double> seconds_;
  // For each test, its sort key under each ranker. Lower runs earlier.
  std::vector<std::array<double, k_rankers>> keys_;
};

}  // namespace

Scorecard::Scorecard(std::span<const Goal> scored) {
  for (const auto& goal : scored) goals.push_back({.goal = goal});
}

void Scorecard::add(std::span<const SessionRecord> build, std::span<const Run> runs, std::span<const Subset> subsets,
                    const Granularity& granularity) {
  sessions += build.size();
  std::vector<JudgedRun> judged;
  for (const auto& run : runs) {
    std::vector<const Plan*> plans;
    for (std::size_t n = 0; n < build.size(); ++n) {
      if (flavor_label(build[n].session.flavors) == run.flavor) plans.push_back(subsets[n].plan.get());
    }
    judged.emplace_back(run, std::move(plans), truth_);
  }
  const bool first_build = truth_.builds == 0;
  const auto findings = learn_build(truth_, build.front().session.build, runs, {.granularity = granularity});
  for (std::size_t n = 0; n < runs.size(); ++n) {
    if (!findings[n].full) continue;
    const auto& new_failures = findings[n].new_failures;
    ++full_runs;
    is_timed =
        is_timed || std::ranges::any_of(runs[n].tests, [](const TestOutcome& test) { return test.duration > 0; });
    total_seconds += judged[n].total_seconds();
    for (auto& score : goals) judged[n].score(build.front().session.build, new_failures, score);
    if (new_failures.empty()) continue;
    ++breaks;
    for (std::size_t ranker = 0; ranker < k_rankers && !first_build; ++ranker)
      time_to_catch.at(ranker).push_back(judged[n].time_to_catch(ranker, new_failures, breaks));
  }
}

const GoalScore* Scorecard::recommendation() const {
  const GoalScore* best = nullptr;
  for (const auto& score : goals) {
    const double confidence = score.goal.share;
    const auto tried = static_cast<double>(breaks - score.untrained_breaks);
    const double allowed = (tried * (1 - confidence)) + (2 * std::sqrt(tried * confidence * (1 - confidence)));
    const bool sound = score.goal.kind == Goal::Kind::confidence && breaks >= k_fewest_breaks_to_judge &&
                       2 * score.untrained_breaks < breaks && static_cast<double>(score.misses.size()) <= allowed &&
                       score.selected_seconds <= (1 - k_least_saving) * total_seconds;
    const bool is_offered = &score == goals.data() || contains(k_usual_confidences, confidence);
    if (sound && is_offered && (best == nullptr || confidence > best->goal.share)) best = &score;
  }
  return best;
}

}  // namespace smart_tests
