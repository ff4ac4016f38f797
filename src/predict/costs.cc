#include "predict/costs.h"

#include <algorithm>
#include <cmath>

#include "predict/durations.h"

namespace smart_tests {
namespace {

void learn_loads(History& history, FlavorIndex flavor, const Run& run) {
  PathIndex known;
  for (std::uint32_t n = 0; n < history.loads.size(); ++n) {
    if (history.loads[n].flavor == flavor) known.add(history.loads[n].group, n);
  }
  for (const auto& load : run.loads) {
    const auto place = known.find(load.group);
    LoadStats& stats =
        place ? history.loads[*place] : history.loads.emplace_back(LoadStats{.group = load.group, .flavor = flavor});
    learn_duration(stats.durations, load.time, !run.timing.is_slowed);
  }
}

// A subset may have too few tests to keep a parallel runner busy, so full runs are the typical ones.
void learn_speed(RunnerStats& runner, const Run& run, bool is_full) {
  const RunTiming& timing = run.timing;
  if (!run.complete || timing.busy == 0 || 10 * timing.cases < 9 * run.cases.cases) return;
  // Busy time that no case or load explains is shared evenly among the tests. If they explain more time than passed,
  // the runner works in parallel by that factor.
  const Micros unreported = std::max<Micros>(0, timing.busy - timing.work);
  learn_duration(runner.per_test, unreported / std::ssize(run.tests), is_full);
  const double parallelism = std::clamp(seconds_of(timing.work) / seconds_of(timing.busy), 1.0, 1000.0);
  learn_duration(runner.work_per_second, std::llround(parallelism * k_second), is_full);
  if (timing.workers == 0) return;
  const Micros starts = std::max<Micros>(0, timing.elapsed - timing.busy - timing.between_batches);
  learn_duration(runner.start, starts / static_cast<Micros>(timing.workers), !timing.is_traced);
  if (!is_full || !timing.ran_once) return;
  learn_duration(runner.full_run, timing.runner_elapsed, !timing.is_traced);
  runner.tests_in_full_run = run.tests.size();
}

// The record of each group, in this flavor if it has one there.
PathIndex load_records(const History& history, std::optional<FlavorIndex> flavor) {
  PathIndex records;
  for (const bool wants_own : {true, false}) {
    for (std::uint32_t n = 0; n < history.loads.size(); ++n) {
      if ((history.loads[n].flavor == flavor) == wants_own) records.add(history.loads[n].group, n);
    }
  }
  return records;
}

// Spreads a load over the best of its tests, so that they get the highest chance per second that any of them can have
// together. This is Horn's rule for scheduling jobs that need another job first.
void spread_load(double load, std::vector<std::uint32_t>& tests, std::span<const double> chances,
                 std::vector<double>& seconds) {
  const auto rate_of = [&](std::uint32_t test) { return chances[test] / seconds[test]; };
  std::ranges::stable_sort(tests, std::greater<>(), rate_of);
  double chance = 0;
  double time = load;
  std::size_t count = 0;
  for (; count < tests.size() && rate_of(tests[count]) > chance / time; ++count) {
    chance += chances[tests[count]];
    time += seconds[tests[count]];
  }
  // A trace of each test's own figure keeps them in their order.
  constexpr double k_trace = 1e-9;
  for (const std::uint32_t test : std::span(tests).first(count))
    seconds[test] = chances[test] / ((chance / time) + (k_trace * rate_of(test)));
}

}  // namespace

void learn_costs(History& history, FlavorIndex flavor, const Run& run, bool is_full) {
  if (!run.loads.empty()) learn_loads(history, flavor, run);
  learn_speed(history.flavors[flavor].runner, run, is_full);
}

RunnerSpeed runner_speed(const History& history, std::string_view flavor, std::size_t candidates) {
  const auto index = history.flavor_index(flavor);
  const RunnerStats runner = index ? history.flavors[*index].runner : RunnerStats();
  return {.start = usual_duration(runner.start),
          .parallelism = std::max(1.0, seconds_of(usual_duration(runner.work_per_second))),
          .full_run = 20 * candidates < 19 * runner.tests_in_full_run ? 0 : usual_duration(runner.full_run),
          .is_untraced = runner.full_run.are_of_passes};
}

ExpectedLoads expected_loads(const History& history, std::span<const TestPath> candidates, std::string_view flavor) {
  if (history.loads.empty()) return {};
  const PathIndex records = load_records(history, history.flavor_index(flavor));
  std::vector<Micros> outermost;
  for (const auto& stats : history.loads) {
    if (stats.group.depth() == 1) outermost.push_back(usual_duration(stats.durations));
  }
  const Micros usual = outermost.empty() ? 0 : median(std::move(outermost));

  ExpectedLoads expected{.of_candidates = std::vector<LoadNumber>(candidates.size())};
  std::vector<TestPath> groups;  // It keeps the paths of `numbers` alive.
  PathIndex numbers;
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    LoadNumber& load = expected.of_candidates[n];
    for (std::size_t depth = 1; depth < candidates[n].depth(); ++depth) {
      const TestPath group = candidates[n].ancestor(depth);
      const auto record = records.find(group);
      if (!record && depth > 1) continue;
      if (numbers.add(group, static_cast<LoadNumber>(groups.size() + 1))) {
        groups.push_back(group);
        expected.loads.push_back(
            {.time = record ? usual_duration(history.loads[*record].durations) : usual, .outer = load});
      }
      load = numbers.find(group).value_or(0);
    }
  }
  return expected;
}

std::vector<double> chances_per_second(std::span<const double> chances, std::vector<double> seconds,
                                       const ExpectedLoads& expected, const std::vector<bool>& runs_anyway) {
  std::vector<std::vector<std::uint32_t>> members(expected.loads.size());
  std::vector<bool> is_paid(expected.loads.size());
  for (std::uint32_t test = 0; test < expected.of_candidates.size(); ++test) {
    for (LoadNumber load = expected.of_candidates[test]; load != 0; load = expected.loads[load - 1].outer) {
      members[load - 1].push_back(test);
      if (runs_anyway[test]) is_paid[load - 1] = true;
    }
  }
  // Inner loads come later in the list, and must be spread first.
  for (std::size_t n = members.size(); n-- > 0;) {
    if (!is_paid[n] && expected.loads[n].time > 0)
      spread_load(seconds_of(expected.loads[n].time), members[n], chances, seconds);
  }
  for (std::size_t test = 0; test < seconds.size(); ++test) seconds[test] = chances[test] / seconds[test];
  return seconds;
}

}  // namespace smart_tests
