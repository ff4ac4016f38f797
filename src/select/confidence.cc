#include "select/confidence.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace smart_tests {
namespace {

// Enough for a steady cut, and few enough to follow a project that changes.
constexpr std::size_t k_window = 200;

// 0.9 is not exact in binary, and 9.000000000000002 must not become 10.
std::size_t round_up(double value) {
  return static_cast<std::size_t>(std::max(1.0, std::ceil(value - 1e-9)));
}

}  // namespace

std::size_t breaks_needed(double confidence) {
  return round_up(confidence / (1 - confidence));
}

std::optional<float> confidence_cut(std::span<const float> break_depths, double confidence) {
  const std::size_t needed = breaks_needed(confidence);
  if (break_depths.size() < needed) return std::nullopt;
  const auto latest = break_depths.last(std::min(break_depths.size(), std::max(k_window, needed)));
  std::vector<float> depths(latest.begin(), latest.end());
  std::ranges::sort(depths);
  return depths[std::min(depths.size(), round_up(static_cast<double>(depths.size() + 1) * confidence)) - 1];
}

}  // namespace smart_tests
