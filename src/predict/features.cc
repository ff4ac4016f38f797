#include "predict/features.h"

#include <algorithm>

#include "base/sorted.h"
#include "domain/file_names.h"

namespace smart_tests {
namespace {

// Reports round to this, and no test is free.
constexpr Micros k_shortest = 1000;

// In this flavor; failing that, its longest in any other.
std::optional<Micros> measured_duration(const TestStats& test, std::optional<FlavorIndex> flavor) {
  if (const FlavorStats* own = test.in(flavor); own != nullptr && own->timed) return own->duration;
  std::optional<Micros> longest;
  for (const auto& stats : test.flavors) {
    if (stats.timed) longest = std::max(longest.value_or(0), stats.duration);
  }
  return longest;
}

Micros median(std::vector<Micros> durations) {
  const auto middle = durations.begin() + static_cast<std::ptrdiff_t>(durations.size() / 2);
  std::ranges::nth_element(durations, middle);
  return *middle;
}

}  // namespace

std::vector<Features> features_of(const History& history, const Question& question) {
  const ChangeIndex change(question.change);
  const auto flavor = history.flavor_index(question.flavor);
  const auto red_here = history.red_on(question.line, question.flavor);
  std::vector<Features> all(question.candidates.size());
  std::vector<Micros> measured;
  for (std::size_t n = 0; n < all.size(); ++n) {
    const TestPath& path = question.candidates[n];
    Features& features = all[n];
    const auto index = history.index_of(path, question.change);
    if (index && history.tests()[*index].has_results()) {
      features.past = &history.tests()[*index];
      features.red_here = sorted_contains(red_here, *index);
      if (const auto duration = measured_duration(*features.past, flavor)) {
        features.expected = measured.emplace_back(std::max(*duration, k_shortest));
      }
    }
    features.change = change.signals_for(path, features.past != nullptr ? std::string_view(features.past->source) : "");
    if (features.past != nullptr) continue;
    // An edit may have put tests into a file that held none. And silence may be a lost report, so a test's name
    // outweighs it.
    const bool silent = index && !features.change.own_file_changed;
    features.hollow = path.may_be_helper() && (silent || is_support_file(path.file()));
    features.is_new = !silent && !features.hollow;
  }
  const Micros typical = measured.empty() ? k_second : median(std::move(measured));
  for (auto& features : all) {
    if (features.expected == 0 && !features.hollow) features.expected = typical;
  }
  return all;
}

}  // namespace smart_tests
