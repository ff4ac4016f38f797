#include "predict/test_records.h"

#include <algorithm>

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/costs.h"
#include "predict/durations.h"
#include "predict/flakes.h"
#include "predict/training_runs.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_full_runs_kept = 256;
constexpr std::size_t k_red_lines_kept = 1000;

// A renamed test starts as a copy, since other branches still have the old name.
TestIndex ensure_test(History& history, const TestPath& path, const Change& change) {
  const auto known = history.index_of(path, change);
  if (!known) return history.add({.path = path});
  if (history.tests()[*known].path == path) return *known;
  TestStats copy = history.tests()[*known];
  copy.path = path;
  for (auto& stats : copy.flavors) stats.in_full_runs = 0;
  return history.add(std::move(copy));
}

FlavorStats& ensure_flavor(TestStats& test, FlavorIndex flavor) {
  const auto found = std::ranges::find(test.flavors, flavor, &FlavorStats::flavor);
  return found != test.flavors.end() ? *found : test.flavors.emplace_back(FlavorStats{.flavor = flavor});
}

void count_outcome(TestStats& test, FlavorStats& stats, Outcome outcome, std::uint32_t build) {
  if (test.runs == 0) test.first_build = build;
  test.last_build = build;
  if (test.recent_failures >> 63 != 0) test.older_failure = test.runs - 63;
  const std::uint64_t failed = outcome == Outcome::failed ? 1 : 0;
  test.recent_failures = test.recent_failures << 1 | failed;
  stats.recent_failures = stats.recent_failures << 1 | failed;
  ++test.runs;
  ++stats.runs;
  if (outcome == Outcome::failed) ++test.failures;
  if (outcome == Outcome::flaky) ++test.flakes;
}

void note_full_run(History& history, FlavorIndex flavor, const Build& build) {
  FlavorHistory& past = history.flavors[flavor];
  past.short_runs = 0;
  past.full_runs.push_back({.build = build.identity(),
                            .line = build.line(),
                            .commits = build.commits(),
                            .position = build.position,
                            .number = history.builds});
  keep_last(past.full_runs, k_full_runs_kept);
  const auto line = stable_hash(build.line());
  for (TestIndex index = 0; index < history.tests().size(); ++index) {
    for (auto& stats : history.test(index).flavors) {
      if (stats.flavor != flavor) continue;
      stats.in_full_runs <<= 1;
      if (stats.last_line == line) stats.last_line = 0;
    }
  }
}

void describe(TestStats& test, const TestOutcome& result, bool in_full_run) {
  if (!result.source.empty()) test.source = result.source;
  // Only a full run replaces the tags, since any other run may have had only some of the test's cases.
  if (in_full_run || !test.has_results()) test.tags = result.tags;
  if (!test.tags.empty() || !result.tags.empty()) test.tags.edit().merge(result.tags.value());
}

void update_red_tests(FlavorHistory& flavor, const std::string& line, const RedAndGreen& outcomes) {
  BranchFailures updated{.line = line, .tests = outcomes.red};
  const auto old = std::ranges::find(flavor.red_lines, line, &BranchFailures::line);
  if (old != flavor.red_lines.end()) {
    std::ranges::set_difference(old->tests, outcomes.green, std::back_inserter(updated.tests));
    flavor.red_lines.erase(old);
  }
  sort_unique(updated.tests);
  if (!updated.tests.empty()) flavor.red_lines.push_back(std::move(updated));
  keep_last(flavor.red_lines, k_red_lines_kept);
}

}  // namespace

RedAndGreen record_run(History& history, const Build& build, const Run& run, const RunScope& scope) {
  const FlavorIndex flavor = history.add_flavor(run.flavor);
  if (scope.full) note_full_run(history, flavor, build);
  if (!scope.full && !scope.is_partial) ++history.flavors[flavor].short_runs;
  const auto still_failing = reclassify_flakes(history, build.code(), flavor, run.passed_cases);

  RedAndGreen outcomes;
  // A mass failure makes tests red, but does not count in their records.
  const bool mass_failure = is_mass_failure(run);
  FailedRun failed{.code = build.code(),
                   .commits = build.edits_digest.empty() ? build.commits() : std::vector<std::string>(),
                   .flavor = flavor,
                   .build = history.builds};
  const auto line = stable_hash(build.line());
  for (const auto& result : run.tests) {
    const TestIndex index = ensure_test(history, result.path, run.change);
    TestStats& test = history.test(index);
    describe(test, result, scope.full);

    FlavorStats& stats = ensure_flavor(test, flavor);
    test.skipped = result.outcome == Outcome::skipped;
    if (!test.skipped && !mass_failure) count_outcome(test, stats, result.outcome, history.builds);
    if (result.duration)
      learn_duration(stats.durations, *result.duration, result.outcome == Outcome::passed && !run.timing.is_slowed);
    if (scope.full) stats.in_full_runs |= 1;
    if (!scope.full) stats.last_line = line;
    if (result.outcome == Outcome::failed) {
      test.failed_at = build.position;
      outcomes.red.push_back(index);
      failed.failures.push_back({.test = index,
                                 .run = mass_failure ? 0 : test.runs,
                                 .flavor_run = stats.runs,
                                 .cases = result.failed_cases.value()});
    } else if (!test.skipped && !sorted_contains(still_failing, index)) {
      outcomes.green.push_back(index);
    }
  }
  for (const auto& path : scope.files_without_tests) {
    if (!history.index_of(path)) history.add({.path = path});
  }
  learn_costs(history, flavor, run, scope.full);
  sort_unique(outcomes.green);
  update_red_tests(history.flavors[flavor], build.line(), outcomes);
  remember_failures(history, std::move(failed));
  return outcomes;
}

}  // namespace smart_tests
