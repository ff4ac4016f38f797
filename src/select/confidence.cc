#include "select/confidence.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace smart_tests {
namespace {

// How many of the latest breaks a cut uses. These are enough for a steady cut, and few enough to follow a project that
// changes.
constexpr std::size_t k_window = 200;
constexpr std::size_t k_fewest_of_a_kind = 20;
constexpr double k_least_learning_share = 0.04;
constexpr double k_learning_share_of_a_young_cut = 0.2;
// After its first miss, a rehearsed cut takes tests with a fifth of the chance per second. Each step is longer by this.
constexpr double k_step_after_a_miss = 1.5 / k_score_range;

// 0.9 is not exact in binary, and 9.000000000000002 must not become 10.
std::size_t round_up(double value) {
  return static_cast<std::size_t>(std::max(1.0, std::ceil(value - 1e-9)));
}

// This many misses beyond the promise are put down to chance. When subsets are in use, full runs reveal only a few of
// the misses, so the cut has to widen sooner.
constexpr double k_tolerated_misses = 4;
constexpr double k_tolerated_sampled_misses = 2;
constexpr double k_misses_to_halve = 4;  // This many further misses halve the miss rate that the cut aims for.
// The most credit that a run of catches can earn, counted in misses. Credit tightens the cut, which helps because an
// improving model makes the scores of old breaks too high. It is limited so that a long good run cannot excuse a bad
// one.
constexpr double k_most_credit = 2;

double aim_for(double confidence, double excess, bool sampled) {
  if (excess < 0) return confidence + (std::min(1 - confidence, confidence / 2) * excess / k_most_credit);
  const double widening =
      std::max(0.0, excess - (sampled ? k_tolerated_sampled_misses : k_tolerated_misses)) / k_misses_to_halve;
  return confidence + ((1 - confidence) * widening / (1 + widening));
}

// Interpolates between two past scores if the rank falls between them. A score of 0 means "always selected", so there
// is no interpolation between 0 and the next score.
float quantile(std::span<const float> sorted, double share) {
  const double rank = static_cast<double>(sorted.size() + 1) * share;
  const std::size_t above = round_up(rank);
  if (above > sorted.size()) return 1;
  const float upper = sorted[above - 1];
  if (above == 1 || sorted[above - 2] == 0) return upper;
  return upper - static_cast<float>(std::max(0.0, static_cast<double>(above) - rank) * (upper - sorted[above - 2]));
}

Cut cut_for(std::span<const float> scores, double confidence, bool sampled) {
  const std::size_t needed = breaks_needed(confidence);
  const std::size_t window = std::max(k_window, needed);
  Cut cut{.aim = confidence, .breaks = scores.size(), .is_young = sampled && scores.size() < 2 * (needed + 1)};
  std::vector<float> sorted;
  // While the suite was untrained everything ran and nothing was missed, so the count starts with some credit.
  double excess = sampled ? 0 : -std::min(k_most_credit, static_cast<double>(needed) * (1 - confidence));
  for (std::size_t n = 0; n < scores.size(); ++n) {
    if (n >= needed) {
      const bool caught = scores[n] <= cut.threshold;
      ++cut.judged;
      cut.caught += caught ? 1 : 0;
      excess = std::max(-k_most_credit, excess + confidence - (caught ? 1 : 0));
    }
    sorted.insert(std::ranges::upper_bound(sorted, scores[n]), scores[n]);
    if (n >= window) sorted.erase(std::ranges::lower_bound(sorted, scores[n - window]));
    cut.aim = aim_for(confidence, excess, sampled);
    cut.threshold = quantile(sorted, cut.aim);
    if (!sampled) continue;
    // New breaks come too rarely to correct a cut soon, so it gets a margin of one standard error.
    const double margin = std::sqrt(confidence * (1 - confidence) / static_cast<double>(sorted.size()));
    cut.threshold = std::max(cut.threshold, std::min(sorted.back(), quantile(sorted, cut.aim + margin)));
  }
  return cut;
}

}  // namespace

std::size_t breaks_needed(double confidence) {
  return round_up(confidence / (1 - confidence));
}

std::optional<Cut> confidence_cut(std::span<const PastBreak> breaks, double confidence, bool sampled) {
  const std::size_t needed = breaks_needed(confidence);
  for (const ChangeSimilarity likeness :
       {ChangeSimilarity::same_kind, ChangeSimilarity::known_change, ChangeSimilarity::any}) {
    std::vector<float> scores;
    for (const auto& past : breaks) {
      if (past.likeness <= likeness) scores.push_back(past.score);
    }
    if (scores.size() < (likeness == ChangeSimilarity::any ? needed : std::max(k_fewest_of_a_kind, 2 * needed)))
      continue;
    Cut cut = cut_for(scores, confidence, sampled);
    cut.likeness = scores.size() == breaks.size() ? ChangeSimilarity::any : likeness;
    return cut;
  }
  return std::nullopt;
}

std::optional<Cut> rehearsed_cut(std::span<const RehearsedBreak> faults, std::span<const PastBreak> breaks,
                                 double confidence) {
  Cut cut{.aim = confidence, .breaks = breaks.size()};
  std::vector<float> scores;
  // Many easy faults must not outvote a few hard ones, or a higher confidence could take fewer tests.
  float hardest = 0;
  for (std::size_t kind = 0; kind < k_fault_kinds && scores.size() < breaks_needed(confidence); ++kind) {
    if (!scores.empty()) hardest = std::ranges::max(scores);
    cut.easiest_kind = static_cast<FaultKind>(kind);
    for (const auto& fault : faults) {
      if (fault.kind == cut.easiest_kind) scores.push_back(fault.score);
    }
  }
  if (scores.size() < breaks_needed(confidence)) return std::nullopt;
  std::ranges::sort(scores);
  cut.faults = scores.size();
  cut.threshold = std::max(hardest, quantile(scores, confidence));
  // The worst miss may be a flake that has nothing to do with its change, so the cut need not reach that one.
  float worst = 0;
  for (const auto& past : breaks) {
    ++cut.judged;
    if (past.score <= cut.threshold) {
      ++cut.caught;
      continue;
    }
    cut.threshold = std::max(cut.threshold, std::min(worst, past.score)) +
                    static_cast<float>(k_step_after_a_miss * static_cast<double>(cut.judged - cut.caught));
    worst = std::max(worst, past.score);
  }
  return cut;
}

std::vector<PastBreak> with_penalties(std::vector<PastBreak> breaks) {
  for (auto& past : breaks) past.score += std::exchange(past.penalty, 0);
  return breaks;
}

double learning_share(const LearningRuns& learning, const std::optional<Cut>& cut, double confidence) {
  if (learning.fixed_share) return *learning.fixed_share;
  // Traces promise all that a change can affect, so there is no cut that has to be corrected soon.
  if (!cut) return k_least_learning_share;
  if (cut->faults > 0) return cut->caught < cut->judged ? k_usual_learning_share : k_least_learning_share;
  if (cut->is_young) return std::max(k_least_learning_share, k_learning_share_of_a_young_cut - learning.full_run_share);
  if (cut->aim > confidence) return k_usual_learning_share;
  // Beyond five times the fewest breaks that are needed, one more break moves the cut little.
  const double wanted =
      std::min(1.0, 5.0 * static_cast<double>(breaks_needed(confidence)) / static_cast<double>(cut->breaks));
  return std::max(k_least_learning_share, (k_usual_learning_share * wanted) - learning.full_run_share);
}

}  // namespace smart_tests
