#include "select/confidence.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace smart_tests {
namespace {

// Enough for a steady cut, and few enough to follow a project that changes.
constexpr std::size_t k_window = 200;
constexpr std::size_t k_fewest_of_a_kind = 20;
constexpr double k_least_learning_share = 0.04;

// 0.9 is not exact in binary, and 9.000000000000002 must not become 10.
std::size_t round_up(double value) {
  return static_cast<std::size_t>(std::max(1.0, std::ceil(value - 1e-9)));
}

// A sample shows few of the misses, so there each one counts at once, and none is kept in hand.
struct Temper {
  double misses_by_chance;  // Beyond the promise.
  double misses_to_halve;   // So many more halve the misses that the cut aims for.
  // A model that improves makes old breaks look too deep. But a long good run must not excuse a bad one.
  double most_misses_in_hand;
};
constexpr Temper k_all_seen{.misses_by_chance = 4, .misses_to_halve = 4, .most_misses_in_hand = 2};
constexpr Temper k_sample_seen{.misses_by_chance = 0, .misses_to_halve = 2, .most_misses_in_hand = 0};

double aim_for(double confidence, double excess, const Temper& temper) {
  if (excess < 0) return confidence + (std::min(1 - confidence, confidence / 2) * excess / temper.most_misses_in_hand);
  const double widening = std::max(0.0, excess - temper.misses_by_chance) / temper.misses_to_halve;
  return confidence + ((1 - confidence) * widening / (1 + widening));
}

// Between two past depths where the rank falls between them. There is nothing between 0, for "always selected", and the
// next.
float quantile(std::span<const float> sorted, double share) {
  const double rank = static_cast<double>(sorted.size() + 1) * share;
  const std::size_t above = round_up(rank);
  if (above > sorted.size()) return 1;
  const float upper = sorted[above - 1];
  if (above == 1 || sorted[above - 2] == 0) return upper;
  return upper - static_cast<float>(std::max(0.0, static_cast<double>(above) - rank) * (upper - sorted[above - 2]));
}

Cut cut_for(std::span<const float> depths, double confidence, bool sampled) {
  const std::size_t needed = breaks_needed(confidence);
  const Temper& temper = sampled ? k_sample_seen : k_all_seen;
  const std::size_t window = std::max(k_window, needed);
  Cut cut{.aim = confidence, .breaks = depths.size()};
  std::vector<float> sorted;
  // While the suite was untrained everything ran, and nothing was missed.
  double excess = -std::min(temper.most_misses_in_hand, static_cast<double>(needed) * (1 - confidence));
  for (std::size_t n = 0; n < depths.size(); ++n) {
    if (n >= needed) {
      const bool caught = depths[n] <= cut.depth;
      ++cut.judged;
      cut.caught += caught ? 1 : 0;
      excess = std::max(-temper.most_misses_in_hand, excess + confidence - (caught ? 1 : 0));
    }
    sorted.insert(std::ranges::upper_bound(sorted, depths[n]), depths[n]);
    if (n >= window) sorted.erase(std::ranges::lower_bound(sorted, depths[n - window]));
    cut.aim = aim_for(confidence, excess, temper);
    cut.depth = quantile(sorted, cut.aim);
    if (!sampled) continue;
    // New breaks come too rarely to correct a cut soon, so it gets a margin of one standard error.
    const double margin = std::sqrt(confidence * (1 - confidence) / static_cast<double>(sorted.size()));
    cut.depth = std::max(cut.depth, std::min(sorted.back(), quantile(sorted, cut.aim + margin)));
  }
  return cut;
}

}  // namespace

std::size_t breaks_needed(double confidence) {
  return round_up(confidence / (1 - confidence));
}

std::optional<Cut> confidence_cut(std::span<const PastBreak> breaks, double confidence, bool sampled) {
  const std::size_t needed = breaks_needed(confidence);
  for (const Likeness likeness : {Likeness::same_kind, Likeness::known_change, Likeness::any}) {
    std::vector<float> depths;
    for (const auto& past : breaks) {
      if (past.likeness <= likeness) depths.push_back(past.depth);
    }
    if (depths.size() < (likeness == Likeness::any ? needed : std::max(k_fewest_of_a_kind, 2 * needed))) continue;
    Cut cut = cut_for(depths, confidence, sampled);
    cut.likeness = depths.size() == breaks.size() ? Likeness::any : likeness;
    return cut;
  }
  return std::nullopt;
}

double learning_share(const Learning& learning, const Cut& cut, double confidence) {
  if (learning.fixed_share) return *learning.fixed_share;
  if (cut.aim > confidence) return k_usual_learning_share;
  // Past five times the fewest breaks, one more moves the cut little.
  const double wanted =
      std::min(1.0, 5.0 * static_cast<double>(breaks_needed(confidence)) / static_cast<double>(cut.breaks));
  return std::max(k_least_learning_share, (k_usual_learning_share * wanted) - learning.supplied);
}

}  // namespace smart_tests
