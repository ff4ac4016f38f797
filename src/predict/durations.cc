#include "predict/durations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/sorted.h"
#include "predict/name_signals.h"

namespace smart_tests {
namespace {

// Reports round durations to a millisecond, and no test takes no time at all. The lower limit is smaller where the
// clock has shown what a test costs besides.
constexpr Micros k_shortest = 1000;
constexpr Micros k_shortest_by_the_clock = 20;
constexpr std::size_t k_fewest_neighbours = 3;

// Durations are the bulk of a history, so they are held in 32 bits. A duration of more than about half an hour is
// rounded down to milliseconds.
constexpr Micros k_first_coarse = Micros{1} << 31;

std::uint32_t code_of(Micros time) {
  return static_cast<std::uint32_t>(time < k_first_coarse ? time
                                                          : k_first_coarse + std::min(time / 1000, k_first_coarse - 1));
}

Micros time_of(Micros code) {
  return code < k_first_coarse ? code : (code - k_first_coarse) * 1000;
}

Micros measured(const FlavorStats& stats, Micros shortest = k_shortest) {
  return std::max(shortest, usual_duration(stats.durations));
}

const FlavorStats* timed_in(const TestStats& test, std::optional<FlavorIndex> flavor) {
  const FlavorStats* stats = test.in(flavor);
  return stats != nullptr && stats->durations.count > 0 ? stats : nullptr;
}

// For each other flavor, the ratio of a test's time in `flavor` to its time there, in millionths.
std::map<FlavorIndex, Micros> flavor_ratios(std::span<const TestStats* const> tests,
                                            std::optional<FlavorIndex> flavor) {
  std::map<FlavorIndex, std::vector<Micros>> samples;
  for (const TestStats* test : tests) {
    const FlavorStats* own = test != nullptr && test->flavors.size() > 1 ? timed_in(*test, flavor) : nullptr;
    if (own == nullptr || !own->durations.are_of_passes) continue;
    for (const auto& other : test->flavors) {
      if (&other == own || !other.durations.are_of_passes) continue;
      samples[other.flavor].push_back(
          std::llround(std::min(100.0, seconds_of(measured(*own)) / seconds_of(measured(other))) * k_second));
    }
  }
  std::map<FlavorIndex, Micros> ratios;
  for (auto& [other, values] : samples) ratios[other] = median(std::move(values));
  return ratios;
}

// Estimates a test's duration from the flavors that have timed it. Returns 0 if none has.
Micros from_other_flavors(const TestStats& test, const std::map<FlavorIndex, Micros>& ratios) {
  std::vector<Micros> estimates;
  const bool passed_somewhere =
      std::ranges::any_of(test.flavors, [](const FlavorStats& stats) { return stats.durations.are_of_passes; });
  for (const auto& stats : test.flavors) {
    if (stats.durations.count == 0 || stats.durations.are_of_passes != passed_somewhere) continue;
    const auto ratio = ratios.find(stats.flavor);
    estimates.push_back(ratio == ratios.end()
                            ? measured(stats)
                            : std::llround(seconds_of(measured(stats)) * static_cast<double>(ratio->second)));
  }
  return estimates.empty() ? 0 : std::max(k_shortest, median(std::move(estimates)));
}

// Replaces each 0 in `expected` by the median of the tests with the same key, if at least `fewest` of them are known.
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

Micros usual_duration(const RecentDurations& durations) {
  auto sorted = durations.latest;
  const std::size_t count = std::clamp<std::size_t>(durations.count, 1, sorted.size());
  std::ranges::sort(std::span(sorted).first(count));
  return time_of(sorted.at((count - 1) / 2));
}

void learn_duration(RecentDurations& durations, Micros time, bool is_typical) {
  auto& [latest, count, are_typical] = durations;
  if (are_typical && !is_typical) return;
  if (is_typical && !are_typical) durations = {.are_of_passes = true};
  if (count == latest.size()) std::shift_left(latest.begin(), latest.begin() + count--, 1);
  latest.at(count++) = code_of(time);
}

std::vector<Micros> expected_durations(std::span<const TestStats* const> tests,
                                       std::span<const std::string_view> subjects, std::optional<FlavorIndex> flavor,
                                       const RecentDurations& per_test) {
  const Micros shortest = per_test.count > 0 ? k_shortest_by_the_clock : k_shortest;
  const Micros unreported = usual_duration(per_test);
  std::optional<std::map<FlavorIndex, Micros>> ratios;
  std::vector<Micros> known(tests.size());
  for (std::size_t n = 0; n < tests.size(); ++n) {
    if (tests[n] == nullptr) continue;
    if (const FlavorStats* own = timed_in(*tests[n], flavor)) {
      known[n] = measured(*own, shortest) + unreported;
      continue;
    }
    if (!ratios) ratios = flavor_ratios(tests, flavor);
    known[n] = from_other_flavors(*tests[n], *ratios);
  }
  if (std::ranges::find(known, 0) == known.end()) return known;
  std::vector<Micros> expected = known;
  if (std::ranges::any_of(known, [](Micros length) { return length != 0; })) {
    fill_from_neighbours(known, expected, k_fewest_neighbours, [&](std::size_t n) { return subjects[n]; });
    fill_from_neighbours(known, expected, k_fewest_neighbours,
                         [&](std::size_t n) { return folder_or_package_of(subjects[n]); });
    fill_from_neighbours(known, expected, 1, [](std::size_t /*n*/) { return std::string_view(); });
  }
  std::ranges::replace(expected, 0, k_second);
  return expected;
}

}  // namespace smart_tests
