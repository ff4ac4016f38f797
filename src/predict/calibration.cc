#include "predict/calibration.h"

#include <algorithm>

#include "base/sorted.h"
#include "domain/file_names.h"
#include "predict/ranking.h"
#include "predict/training_runs.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_breaks_kept = 1000;
constexpr std::size_t k_breaks_in_a_plan = 400;  // The limit applies to each ChangeSimilarity.
// Beyond the first, failures matter only if those ahead of them turn out to be flakes.
constexpr std::size_t k_failures_kept = 16;
constexpr std::size_t k_other_files_kept = 20;

bool ran_in_full_for(const Run& run, Basis basis) {
  return std::ranges::any_of(
      run.subsets, [&](const Subset& subset) { return subset.selection.basis == basis && !subset.policy.observation; });
}

// Whether the run was full only because a cut, or the traces, took every test for this change.
bool was_taken_whole(const Run& run) {
  return std::ranges::any_of(run.subsets, [](const Subset& subset) {
    const Goal& goal = subset.policy.goal;
    const auto can_run = [](const RankedTest& test) { return test.priority <= Priority::normal; };
    return is_selective(subset.selection.basis) && goal.kind == Goal::Kind::confidence && goal.share < 1 &&
           !subset.policy.observation &&
           std::ssize(subset.selection.chosen) >= std::ranges::count_if(subset.plan->tests, can_run);
  });
}

std::vector<std::string> other_files_of(const Change& change) {
  auto files = change.paths_that_matter();
  std::erase_if(files, is_source_file);
  // Lock and build files lie near the root.
  std::ranges::stable_sort(files, {}, [](const std::string& path) { return std::ranges::count(path, '/'); });
  files.resize(std::min(files.size(), k_other_files_kept));
  return files;
}

// One change that breaks a test in several flavors is one breakage.
bool repeats_in_build(std::span<const Break> earlier, const Break& later) {
  for (auto other = earlier.rbegin(); other != earlier.rend() && other->build == later.build; ++other) {
    if (std::ranges::find_first_of(other->failures, later.failures, {}, &NewFailure::test, &NewFailure::test) !=
        other->failures.end()) {
      return true;
    }
  }
  return false;
}

ChangeSimilarity likeness_of(const Break& past, const Change& change) {
  if (past.change_known != change.known) return ChangeSimilarity::any;
  return !change.known || past.batch == change.batch ? ChangeSimilarity::same_kind : ChangeSimilarity::known_change;
}

float score_of(const Break& past, const Change& change, const Rules& rules, float penalty) {
  // Under today's rules this change would have run the whole suite, and so been caught. A batch of changes keeps its
  // score, since a batch touches a run_all path far more often than a single change does.
  if (change.known && !past.batch && !rules.run_all_trigger(past.other_files).empty()) return 0;
  float first = 1;
  for (const auto& failure : past.failures)
    first = std::min(first, change.known ? failure.score + (failure.is_unaffected ? penalty : 0) : failure.blind_score);
  return first;
}

// The tests that traces had ruled out when the run's tests were chosen.
PathIndex unaffected_in(const Run& run) {
  PathIndex unaffected;
  if (run.subsets.empty()) return unaffected;
  const Plan& plan = *run.subsets.front().plan;
  for (const Rank rank : plan.all()) {
    if (plan.tests[rank].priority == Priority::normal && plan.traced_score(rank) > plan.tests[rank].score)
      unaffected.add(plan.tests[rank].path);
  }
  return unaffected;
}

}  // namespace

bool is_a_break(const TestOutcome& result, const Features& test) {
  return is_newly_broken(result, test) && !result.excused;
}

ScoredBreak score_break(const History& history, const Run& run, const RankingInput& input, const FeatureTable& features,
                        std::span<const TestOutcome* const> results, const Forest& prior) {
  // Every change to a run_all path gets a full run, but only a sample of other changes does. Counting all of the former
  // would make the cut look better than it is. The same goes for changes for which the cut took every test.
  if (is_mass_failure(run) || ran_in_full_for(run, Basis::run_all_path) || was_taken_whole(run)) return {};
  std::vector<std::size_t> broken;
  for (std::size_t n = 0; n < features.size(); ++n) {
    if (results[n] != nullptr && is_a_break(*results[n], features[n])) broken.push_back(n);
  }
  if (broken.empty()) return {};

  const auto scores = order_of(history, input, features, prior).scores;
  auto blind_scores = scores;
  if (run.change.known || !run.change.paths.empty()) {
    const Change unknown;
    const RankingInput blind{input.candidates, unknown, input.line, input.flavor, input.code};
    blind_scores = order_of(history, blind, FeatureTable(history, blind), prior).scores;
  }
  std::ranges::stable_sort(broken, {}, [&](std::size_t n) { return std::min(scores[n], blind_scores[n]); });
  broken.resize(std::min(broken.size(), k_failures_kept));

  ScoredBreak found{.scored = {.change_known = run.change.known,
                               .batch = run.change.batch,
                               .other_files = other_files_of(run.change)}};
  const PathIndex unaffected = unaffected_in(run);
  for (const std::size_t n : broken) {
    found.scored.failures.push_back({.score = scores[n],
                                     .blind_score = blind_scores[n],
                                     .is_unaffected = unaffected.contains(input.candidates[n])});
    found.paths.push_back(input.candidates[n]);
  }
  return found;
}

void remember_break(History& history, FlavorIndex flavor, ScoredBreak found) {
  if (found.paths.empty()) return;
  for (std::size_t n = 0; n < found.paths.size(); ++n)
    found.scored.failures[n].test = history.index_of(found.paths[n]).value_or(0);
  found.scored.build = history.builds;
  found.scored.flavor = flavor;
  history.breaks.push_back(std::move(found.scored));
  keep_last(history.breaks, k_breaks_kept);
}

std::vector<PastBreak> past_breaks(const History& history, const Change& change, const Rules& rules) {
  std::vector<PastBreak> breaks;
  std::array<std::size_t, 3> as_like{};
  for (std::size_t at = history.breaks.size(); at-- > 0;) {
    const Break& past = history.breaks[at];
    const ChangeSimilarity likeness = likeness_of(past, change);
    if (as_like.at(static_cast<std::size_t>(likeness)) >= k_breaks_in_a_plan ||
        repeats_in_build(std::span(history.breaks).first(at), past)) {
      continue;
    }
    for (auto level = static_cast<std::size_t>(likeness); level < as_like.size(); ++level) ++as_like.at(level);
    const float score = score_of(past, change, rules, 0);
    breaks.push_back(
        {.score = score, .likeness = likeness, .penalty = score_of(past, change, rules, k_unaffected_penalty) - score});
  }
  std::ranges::reverse(breaks);
  return breaks;
}

void count_full_and_partial_runs(FlavorHistory& flavor, const Run& run, bool full) {
  flavor.cut_runs = flavor.cut_runs << 1 | (!full && !run.subsets.empty() ? 1 : 0);
  const bool asked_for = ran_in_full_for(run, Basis::learning_run) || ran_in_full_for(run, Basis::run_all_path) ||
                         ran_in_full_for(run, Basis::untrained) || was_taken_whole(run);
  flavor.full_by_themselves = flavor.full_by_themselves << 1 | (full && !asked_for && !run.change.batch ? 1 : 0);
}

}  // namespace smart_tests
