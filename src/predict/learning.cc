#include "predict/learning.h"

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/calibration.h"
#include "predict/episodes.h"
#include "predict/features.h"
#include "predict/refit.h"
#include "predict/respelling.h"
#include "predict/run_scope.h"
#include "predict/test_records.h"
#include "predict/training_runs.h"

namespace smart_tests {
namespace {

std::vector<TestPath> new_failures_of(const Run& run, const Build& build, const History& history) {
  const auto red_here = history.red_on(build.line(), run.flavor);
  std::vector<TestPath> paths;
  for (const auto& result : run.tests) {
    if (result.outcome != Outcome::failed) continue;
    const auto index = history.index_of(result.path, run.change);
    if (!index || (!history.tests()[*index].red && !sorted_contains(red_here, *index))) paths.push_back(result.path);
  }
  return paths;
}

// The run's tests, and also those that a subset left out, so that each test gets the features that it was ranked by.
std::vector<TestPath> candidates_of(const Run& run, const Granularity& granularity) {
  std::vector<TestPath> candidates;
  candidates.reserve(run.tests.size());
  for (const auto& test : run.tests) candidates.push_back(test.path);
  std::vector<const Plan*> plans;
  plans.reserve(run.subsets.size());
  for (const auto& subset : run.subsets) plans.push_back(subset.plan.get());
  sort_unique(plans);
  for (const Plan* plan : plans) {
    for (const auto& test : plan->tests) {
      if (test.path.depth() == granularity.depth && run.find(test.path) == nullptr) candidates.push_back(test.path);
    }
  }
  if (candidates.size() > run.tests.size()) sort_unique(candidates);
  return candidates;
}

// What can be learned from a run. It is worked out before the run is added to the history, so it names tests by path
// until they have an index.
class RunEvidence {
 public:
  RunEvidence(const History& history, const Build& build, const Run& run, bool full, const Learner& learner) {
    const auto candidates = candidates_of(run, learner.granularity);
    const RankingInput input = ranking_input_of(candidates, run.change, build, run.flavor);
    const FeatureTable features(history, input);
    std::vector<const TestOutcome*> results(candidates.size());
    std::ranges::transform(candidates, results.begin(), [&](const TestPath& test) { return run.find(test); });
    // A suite's first run cannot be ranked, since no test has a record yet.
    const bool rankable =
        std::ranges::any_of(features.all(), [](const Features& test) { return test.past != nullptr; });
    if (rankable) training_run_ = training_run_of(run, candidates, features, results, stable_hash(build.seed()));
    if (rankable && full) break_ = score_break(history, run, input, features, results, *learner.prior);

    episode_ = {.line = term_of(input.line), .terms = terms_of(run.change)};
    episode_.standings.resize(k_standings);
    const bool blames = !is_mass_failure(run);
    for (std::size_t n = 0; n < candidates.size(); ++n) {
      const TestOutcome* result = results[n];
      if (result == nullptr) continue;
      const Features& test = features[n];
      ++episode_.standings[static_cast<std::size_t>(test.standing())];
      if (test.is_edited()) edited_.push_back(&result->path);
      if (!test.names->namesake.empty()) namesakes_.push_back(&result->path);
      if (result->outcome != Outcome::failed || !blames) continue;
      if (rankable && is_a_break(*result, test)) broken_.push_back(result->path);
      failed_.push_back(&result->path);
      episode_.failures.push_back({.is_new = is_newly_broken(*result, test), .standing = test.standing()});
    }
  }

  [[nodiscard]] const std::vector<TestPath>& broken() const { return broken_; }

  // Adds the evidence to the history, and returns the training run if there is one.
  std::optional<TrainingRun> remember(History& history, FlavorIndex flavor) {
    const auto index = [&](const TestPath* path) { return history.index_of(*path).value_or(0); };
    for (std::size_t n = 0; n < failed_.size(); ++n) episode_.failures[n].test = index(failed_[n]);
    std::ranges::transform(edited_, std::back_inserter(episode_.edited), index);
    std::ranges::transform(namesakes_, std::back_inserter(episode_.namesakes), index);
    episode_.build = history.builds;
    episode_.flavor = flavor;
    remember_episode(history, std::move(episode_));
    remember_break(history, flavor, std::move(break_));
    if (!training_run_) return std::nullopt;
    training_run_->build = history.builds;
    training_run_->flavor = flavor;
    remember_training_run(history.model, *training_run_);
    return std::move(training_run_);
  }

 private:
  std::optional<TrainingRun> training_run_;
  ScoredBreak break_;
  Episode episode_;
  std::vector<TestPath> broken_;
  std::vector<const TestPath*> failed_;
  std::vector<const TestPath*> edited_;
  std::vector<const TestPath*> namesakes_;
};

}  // namespace

std::vector<RunFindings> learn_build(History& history, const Build& build, std::span<const Run> runs,
                                     const Learner& learner) {
  std::vector<RunFindings> findings;
  std::vector<RunScope> scopes;
  std::vector<RunEvidence> evidence;
  for (const auto& run : runs) {
    adopt_spellings(history, candidates_of(run, learner.granularity));
    adopt_spellings_of_results(history, run);
    const RunScope& scope = scopes.emplace_back(scope_of(run, build, history));
    findings.push_back({.full = scope.full, .new_failures = new_failures_of(run, build, history)});
    if (learner.prior != nullptr)
      findings.back().broken = evidence.emplace_back(history, build, run, scope.full, learner).broken();
  }

  RedAndGreen outcomes;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    const RedAndGreen learned = record_run(history, build, runs[n], scopes[n]);
    append(outcomes.red, learned.red);
    append(outcomes.green, learned.green);
    const FlavorIndex flavor = history.add_flavor(runs[n].flavor);
    count_full_and_partial_runs(history.flavors[flavor], runs[n], scopes[n].full);
    if (learner.prior != nullptr) findings[n].training_run = evidence[n].remember(history, flavor);
  }
  for (const TestIndex index : outcomes.green) history.test(index).red = false;
  for (const TestIndex index : outcomes.red) history.test(index).red = true;
  if (!runs.empty()) ++history.builds;
  return findings;
}

}  // namespace smart_tests
