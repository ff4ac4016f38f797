#include "predict/durations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/sorted.h"
#include "predict/name_signals.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_durations_kept = 5;
// Reports round to this, and no test is free.
constexpr Micros k_shortest = 1000;
constexpr std::size_t k_fewest_neighbours = 3;

Micros measured(const FlavorStats& stats) {
  std::array<Micros, k_durations_kept> kept{};
  const std::size_t count = std::min(kept.size(), stats.durations.size());
  std::ranges::partial_sort_copy(stats.durations, kept);
  return std::max(k_shortest, kept.at((count - 1) / 2));
}

const FlavorStats* timed_in(const TestStats& test, std::optional<FlavorIndex> flavor) {
  const FlavorStats* stats = test.in(flavor);
  return stats != nullptr && !stats->durations.empty() ? stats : nullptr;
}

// In millionths: how much longer tests take in `flavor` than in each other one.
std::map<FlavorIndex, Micros> flavor_ratios(std::span<const TestStats* const> tests,
                                            std::optional<FlavorIndex> flavor) {
  std::map<FlavorIndex, std::vector<Micros>> samples;
  for (const TestStats* test : tests) {
    const FlavorStats* own = test != nullptr && test->flavors.size() > 1 ? timed_in(*test, flavor) : nullptr;
    if (own == nullptr || !own->timed_by_pass) continue;
    for (const auto& other : test->flavors) {
      if (&other == own || !other.timed_by_pass) continue;
      samples[other.flavor].push_back(
          std::llround(std::min(100.0, seconds_of(measured(*own)) / seconds_of(measured(other))) * k_second));
    }
  }
  std::map<FlavorIndex, Micros> ratios;
  for (auto& [other, values] : samples) ratios[other] = median(std::move(values));
  return ratios;
}

// 0 if no flavor has timed it.
Micros from_other_flavors(const TestStats& test, const std::map<FlavorIndex, Micros>& ratios) {
  std::vector<Micros> estimates;
  const bool passed_somewhere = std::ranges::any_of(test.flavors, &FlavorStats::timed_by_pass);
  for (const auto& stats : test.flavors) {
    if (stats.durations.empty() || stats.timed_by_pass != passed_somewhere) continue;
    const auto ratio = ratios.find(stats.flavor);
    estimates.push_back(ratio == ratios.end()
                            ? measured(stats)
                            : std::llround(seconds_of(measured(stats)) * static_cast<double>(ratio->second)));
  }
  return estimates.empty() ? 0 : std::max(k_shortest, median(std::move(estimates)));
}

// Fills in each 0 from the tests that have the same key.
void fill_from_neighbours(const std::vector<Micros>& known, std::vector<Micros>& expected, std::size_t fewest,
                          const auto& key_of) {
  std::unordered_map<std::string_view, std::vector<Micros>> neighbours;
  for (std::size_t n = 0; n < known.size(); ++n) {
    if (expected[n] == 0) neighbours[key_of(n)];
  }
  for (std::size_t n = 0; n < known.size() && !neighbours.empty(); ++n) {
    if (const auto found = neighbours.find(key_of(n)); known[n] != 0 && found != neighbours.end())
      found->second.push_back(known[n]);
  }
  for (auto& [key, values] : neighbours) values = {values.size() >= fewest ? median(values) : 0};
  for (std::size_t n = 0; n < known.size(); ++n) {
    if (expected[n] == 0) expected[n] = neighbours[key_of(n)].front();
  }
}

}  // namespace

Micros median(std::vector<Micros> durations) {
  const auto middle = durations.begin() + static_cast<std::ptrdiff_t>((durations.size() - 1) / 2);
  std::ranges::nth_element(durations, middle);
  return *middle;
}

// A test that fails or is skipped often stops early, or hangs, so such times stand only until a pass has been timed.
void learn_duration(FlavorStats& stats, const TestOutcome& result) {
  const bool passed = result.outcome == Outcome::passed;
  if (!result.duration || (stats.timed_by_pass && !passed)) return;
  if (passed && !stats.timed_by_pass) stats.durations.clear();
  stats.timed_by_pass = passed;
  stats.durations.push_back(*result.duration);
  keep_last(stats.durations, k_durations_kept);
}

std::vector<Micros> expected_durations(std::span<const TestStats* const> tests, std::span<const std::string> subjects,
                                       std::optional<FlavorIndex> flavor) {
  std::optional<std::map<FlavorIndex, Micros>> ratios;
  std::vector<Micros> known(tests.size());
  for (std::size_t n = 0; n < tests.size(); ++n) {
    if (tests[n] == nullptr) continue;
    if (const FlavorStats* own = timed_in(*tests[n], flavor)) {
      known[n] = measured(*own);
      continue;
    }
    if (!ratios) ratios = flavor_ratios(tests, flavor);
    known[n] = from_other_flavors(*tests[n], *ratios);
  }
  std::vector<Micros> expected = known;
  if (std::ranges::any_of(known, [](Micros length) { return length != 0; })) {
    fill_from_neighbours(known, expected, k_fewest_neighbours,
                         [&](std::size_t n) { return std::string_view(subjects[n]); });
    fill_from_neighbours(known, expected, k_fewest_neighbours, [&](std::size_t n) { return home_of(subjects[n]); });
    fill_from_neighbours(known, expected, 1, [](std::size_t /*n*/) { return std::string_view(); });
  }
  std::ranges::replace(expected, 0, k_second);
  return expected;
}

}  // namespace smart_tests
