#include "predict/learning.h"

#include <algorithm>

#include "base/digest.h"
#include "base/sorted.h"
#include "predict/calibration.h"
#include "predict/coverage.h"
#include "predict/flakes.h"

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

// A test that fails or is skipped often stops early, so such a time stands only until a pass has been timed.
void learn_duration(FlavorStats& stats, const TestOutcome& result) {
  const bool passed = result.outcome == Outcome::passed;
  if (!result.duration || (stats.timed_by_pass && !passed)) return;
  const bool blend = stats.timed && stats.timed_by_pass == passed;
  stats.duration = blend ? ((7 * stats.duration) + (3 * *result.duration)) / 10 : *result.duration;
  stats.timed = true;
  stats.timed_by_pass = passed;
}

void learn_outcome(TestStats& test, Outcome outcome) {
  test.skipped = outcome == Outcome::skipped;
  if (test.skipped) return;
  if (test.recent_failures >> 63 != 0) test.older_failure = test.runs - 63;
  test.recent_failures = test.recent_failures << 1 | (outcome == Outcome::failed ? 1 : 0);
  ++test.runs;
  if (outcome == Outcome::failed) ++test.failures;
  if (outcome == Outcome::flaky) ++test.flakes;
}

void note_full_run(History& history, FlavorIndex flavor, const Build& build) {
  FlavorHistory& past = history.flavors[flavor];
  past.short_runs = 0;
  past.full_runs.push_back(
      {.build = build.identity(), .line = build.line(), .commits = build.commits(), .position = build.position});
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

struct Colours {
  std::vector<TestIndex> red;
  std::vector<TestIndex> green;
};

void recolour_line(FlavorHistory& flavor, const std::string& line, const Colours& colours) {
  RedLine updated{.line = line, .tests = colours.red};
  const auto old = std::ranges::find(flavor.red_lines, line, &RedLine::line);
  if (old != flavor.red_lines.end()) {
    std::ranges::set_difference(old->tests, colours.green, std::back_inserter(updated.tests));
    flavor.red_lines.erase(old);
  }
  sort_unique(updated.tests);
  if (!updated.tests.empty()) flavor.red_lines.push_back(std::move(updated));
  keep_last(flavor.red_lines, k_red_lines_kept);
}

Colours learn_run(History& history, const Build& build, const Run& run, const Coverage& coverage) {
  const FlavorIndex flavor = history.add_flavor(run.flavor);
  if (coverage.full) note_full_run(history, flavor, build);
  if (!coverage.full && !coverage.cut) ++history.flavors[flavor].short_runs;
  const auto still_failing = settle_flakes(history, build.code(), flavor, run.passed_cases);

  Colours colours;
  FailedRun failed{.code = build.code(), .flavor = flavor, .build = history.builds};
  const auto line = stable_hash(build.line());
  for (const auto& result : run.tests) {
    const TestIndex index = ensure_test(history, result.path, run.change);
    TestStats& test = history.test(index);
    if (!result.source.empty()) test.source = result.source;
    learn_outcome(test, result.outcome);
    FlavorStats& stats = ensure_flavor(test, flavor);
    learn_duration(stats, result);
    if (coverage.full) stats.in_full_runs |= 1;
    if (!coverage.full) stats.last_line = line;
    if (result.outcome == Outcome::failed) {
      colours.red.push_back(index);
      failed.failures.push_back({.test = index, .run = test.runs, .cases = result.failed_cases});
    } else if (!test.skipped && !sorted_contains(still_failing, index)) {
      colours.green.push_back(index);
    }
  }
  for (const auto& path : coverage.hollow) {
    if (!history.index_of(path)) history.add({.path = path});
  }
  sort_unique(colours.green);
  recolour_line(history.flavors[flavor], build.line(), colours);
  remember_failures(history, std::move(failed));
  return colours;
}

}  // namespace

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

std::vector<RunFindings> learn_build(History& history, const Build& build, std::span<const Run> runs,
                                     const Altitude& altitude, const Model& model) {
  std::vector<RunFindings> findings;
  std::vector<Coverage> coverages;
  std::vector<std::vector<ScoredFailure>> scores;
  for (const auto& run : runs) {
    const Coverage& coverage = coverages.emplace_back(coverage_of(run, build, history, altitude));
    findings.push_back({.full = coverage.full, .new_failures = new_failures_of(run, build, history)});
    scores.emplace_back();
    if (coverage.full) scores.back() = score_break(run, findings.back().new_failures, build, history, model);
  }

  Colours colours;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    const Colours learned = learn_run(history, build, runs[n], coverages[n]);
    append(colours.red, learned.red);
    append(colours.green, learned.green);
    remember_break(history, history.add_flavor(runs[n].flavor), scores[n]);
  }
  for (const TestIndex index : colours.green) history.test(index).red = false;
  for (const TestIndex index : colours.red) history.test(index).red = true;
  if (!runs.empty()) ++history.builds;
  return findings;
}

}  // namespace smart_tests
