#include "service/run_logging.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/sorted.h"
#include "domain/granularity.h"
#include "health/periods.h"
#include "predict/flakes.h"
#include "predict/model.h"
#include "store/runs.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

// A fallback or a run_all path selects everything, and so would claim to catch every break.
bool is_a_real_subset(const Subset& subset) {
  const auto is_eligible = [&](Rank rank) {
    const Priority priority = subset.plan->tests[rank].priority;
    return priority != Priority::no_tests && priority != Priority::excluded;
  };
  return is_selective(subset.selection.basis) &&
         std::ranges::any_of(subset.plan->all_but(subset.selection.chosen), is_eligible);
}

Observation observation_of(const Run& run, const RunFindings& findings, Catalog& catalog) {
  Observation observation;
  if (!run.complete || run.left_out) return observation;
  PathIndex selected;
  for (const auto& subset : run.subsets) {
    if (!subset.policy.observation) continue;
    observation.made = observation.made || is_a_real_subset(subset);
    for (const Rank rank : subset.selection.chosen) selected.add(subset.plan->tests[rank].path);
  }
  if (!observation.made) return observation;
  for (const auto& test : run.tests) {
    const bool chosen = selected.holds(test.path);
    if (chosen) observation.selected_time += test.duration.value_or(0);
    if (sorted_contains(findings.broken, test.path))
      (chosen ? observation.caught : observation.missed).push_back(catalog.number_of(test.path));
  }
  return observation;
}

// The expected time of the tests that were left out, with the loads that only they needed.
Micros estimated_saving(const Run& run, const Granularity& granularity) {
  Micros saved = 0;
  PathIndex counted;
  std::set<const Plan*> seen;
  for (const auto& subset : run.subsets) {
    const Plan& plan = *subset.plan;
    if (plan.is_untimed || !seen.insert(&plan).second) continue;
    PaidLoads paid(plan.loads);
    for (const Rank rank : subset.selection.chosen) paid.pay(plan.tests[rank].load);
    Micros work = 0;
    for (const Rank rank : plan.all_but(subset.selection.chosen)) {
      const RankedTest& test = plan.tests[rank];
      const TestOutcome* result = run.find(granularity.test_of(test.path));
      if (test.has_results && (result == nullptr || result->outcome == Outcome::skipped) && counted.add(test.path))
        work += test.expected + paid.pay(test.load);
    }
    saved += std::llround(static_cast<double>(work) / plan.speed.parallelism);
  }
  return saved;
}

// The time that the passing tests took, as a share of what was expected of them. It is 0 if none has passed.
double share_of_expected_time(const Run& run, const Plan& plan) {
  Micros real = 0;
  Micros expected = 0;
  for (const auto& test : plan.tests) {
    const TestOutcome* result = run.find(test.path);
    if (result == nullptr || result->outcome != Outcome::passed || !test.has_results) continue;
    real += result->duration.value_or(0);
    expected += test.expected;
  }
  return expected == 0 ? 0 : std::min(1.0, seconds_of(real) / seconds_of(expected));
}

// A run that broke off early has not saved the rest of its time, so only a complete one is measured.
void add_saving(const Run& run, const Granularity& granularity, RunSummary& summary) {
  const Micros full_run = run.subsets.empty() ? 0 : run.subsets.front().plan->speed.full_run;
  summary.elapsed = run.timing.elapsed;
  const Micros baseline = run.left_out ? full_run : run.timing.runner_elapsed;
  summary.is_measured = run.complete && run.timing.ran_once && baseline != 0;
  summary.saved = summary.is_measured ? baseline - summary.elapsed : estimated_saving(run, granularity);
  // Tracing may have made the only full run several times as slow. This run's tests show by how much.
  if (!run.left_out || full_run == 0 || run.subsets.front().plan->speed.is_untraced) return;
  summary.is_measured = false;
  summary.saved = std::llround(static_cast<double>(estimated_saving(run, granularity)) *
                               share_of_expected_time(run, *run.subsets.front().plan));
}

void fill_in(LoggedRun& logged, const Run& run, const RunFindings& findings, Catalog& catalog) {
  std::vector<TestPath> paths(run.tests.size());
  std::ranges::transform(run.tests, paths.begin(), &TestOutcome::path);
  catalog.add_all(paths);
  RunSummary& summary = logged.summary;
  summary.full = findings.full;
  summary.verdict = run.verdict;
  summary.observation = observation_of(run, findings, catalog);
  for (const auto& path : findings.new_failures) summary.new_failures.push_back(catalog.number_of(path));
  sort_unique(summary.new_failures);
  for (const auto& test : run.tests) {
    logged.results.tests.push_back(catalog.number_of(test.path));
    logged.results.outcomes.push_back(test.outcome);
    logged.results.durations.push_back(test.duration.value_or(0));
    summary.tests += test.outcome != Outcome::skipped ? 1 : 0;
    summary.failed += test.outcome == Outcome::failed ? 1 : 0;
    summary.flaky += test.outcome == Outcome::flaky ? 1 : 0;
    summary.time += test.duration.value_or(0);
  }
}

// Rewrites earlier runs of this code in the log, so that the failures of the `cleared` tests, which have now passed,
// become flakes. `cleared` must be sorted. The earlier builds keep their verdicts.
void turn_into_flakes(Store store, RowId granularity, const LoggedRun& now, std::span<const TestNumber> cleared) {
  const auto is_cleared = [&](TestNumber number) { return sorted_contains(cleared, number); };
  for (auto& run : runs_of_code(store, granularity, now.code)) {
    if (run.flavor != now.flavor || run.position > now.position || run.summary.failed == 0) continue;
    for (std::size_t n = 0; n < run.results.tests.size(); ++n) {
      if (run.results.outcomes[n] != Outcome::failed || !is_cleared(run.results.tests[n])) continue;
      run.results.outcomes[n] = Outcome::flaky;
      --run.summary.failed;
      ++run.summary.flaky;
    }
    for (auto* tests : {&run.summary.new_failures, &run.summary.observation.caught, &run.summary.observation.missed})
      std::erase_if(*tests, is_cleared);
    save_run(store, granularity, run);
  }
}

}  // namespace

BuildRuns runs_of_build(RowId build, std::vector<SessionRecord> records, const Granularity& granularity) {
  BuildRuns made{.id = build, .runs = runs_of(records, granularity)};
  for (const auto& record : records) made.last_sessions[flavor_label(record.session.flavors)] = record.session.id;
  made.build = std::move(records.front().session.build);
  return made;
}

void learn_and_log(Store store, const StoredGranularity& granularity, const BuildRuns& build, History& history,
                   Catalog& catalog) {
  const Learner learner{.granularity = granularity.granularity, .prior = &built_in_prior()};
  const Build& details = build.build;
  const std::string code = details.code();
  const auto& runs = build.runs;
  const auto open_failures = [&](const Run& run) {
    return failures_on_code(history, code, history.flavor_index(run.flavor));
  };
  std::vector<std::vector<TestIndex>> open_before;
  std::ranges::transform(runs, std::back_inserter(open_before), open_failures);
  const auto findings = learn_build(history, details, runs, learner);
  if (store.read_only) return;

  for (std::size_t n = 0; n < runs.size(); ++n) {
    LoggedRun logged{.build = build.id,
                     .position = details.position,
                     .line = details.line(),
                     .flavor = runs[n].flavor,
                     .code = code};
    fill_in(logged, runs[n], findings[n], catalog);
    add_saving(runs[n], learner.granularity, logged.summary);
    logged.summary.session = build.last_sessions.at(logged.flavor);
    logged.summary.is_undated = !is_dated(details.time.value_or(0));
    const auto open_now = open_failures(runs[n]);
    std::vector<TestNumber> cleared;
    for (const TestIndex index : open_before[n]) {
      const TestPath& path = history.tests()[index].path;
      if (!sorted_contains(open_now, index) && runs[n].find(path) != nullptr)
        cleared.push_back(catalog.number_of(path));
    }
    sort_unique(cleared);
    if (!cleared.empty()) turn_into_flakes(store, granularity.id, logged, cleared);
    save_run(store, granularity.id, logged);
  }
  catalog.save();
}

}  // namespace smart_tests
