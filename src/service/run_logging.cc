#include "service/run_logging.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/sorted.h"
#include "domain/altitude.h"
#include "predict/flakes.h"
#include "store/runs.h"
#include "verdict/runs.h"

namespace smart_tests {
namespace {

// A fallback or a run_all path selects everything, and so would claim to catch every break.
bool is_a_real_subset(const Subset& subset) {
  const auto is_eligible = [&](Rank rank) {
    const Priority priority = subset.plan->tests[rank].priority;
    return priority != Priority::hollow && priority != Priority::excluded;
  };
  return subset.selection.basis == Basis::goal &&
         std::ranges::any_of(subset.plan->all_but(subset.selection.chosen), is_eligible);
}

Observation observation_of(const Run& run, const RunFindings& findings, Catalog& catalog) {
  Observation observation;
  if (!run.complete || run.left_out) return observation;
  std::vector<TestPath> selected;
  for (const auto& subset : run.subsets) {
    if (!subset.policy.observation) continue;
    observation.made |= is_a_real_subset(subset);
    append(selected, subset.plan->paths(subset.selection.chosen));
  }
  if (!observation.made) return observation;
  sort_unique(selected);
  for (const auto& test : run.tests) {
    const bool chosen = candidate_of(selected, test.path) != nullptr;
    if (chosen) observation.selected_time += test.duration.value_or(0);
    if (sorted_contains(findings.broken, test.path))
      (chosen ? observation.caught : observation.missed).push_back(catalog.number_of(test.path));
  }
  return observation;
}

Micros time_saved(const Run& run, const Altitude& altitude) {
  std::map<std::string_view, Micros> left_out;
  std::set<const Plan*> seen;
  for (const auto& subset : run.subsets) {
    if (!seen.insert(subset.plan.get()).second) continue;
    for (const Rank rank : subset.plan->all_but(subset.selection.chosen)) {
      const RankedTest& test = subset.plan->tests[rank];
      const TestOutcome* result = run.find(altitude.test_of(test.path));
      if (test.has_results && (result == nullptr || result->outcome == Outcome::skipped))
        left_out.emplace(test.path.text(), test.expected);
    }
  }
  Micros saved = 0;
  for (const auto& [name, time] : left_out) saved += time;
  return saved;
}

void fill_in(LoggedRun& logged, const Run& run, const RunFindings& findings, Catalog& catalog) {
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

// `cleared` are sorted: they failed in earlier builds of this code, and have passed now. Those builds keep their
// verdicts.
void turn_into_flakes(Store store, RowId altitude, const LoggedRun& now, std::span<const TestNumber> cleared) {
  const auto is_cleared = [&](TestNumber number) { return sorted_contains(cleared, number); };
  for (auto& run : runs_of_code(store, altitude, now.code)) {
    if (run.flavor != now.flavor || run.position > now.position || run.summary.failed == 0) continue;
    for (std::size_t n = 0; n < run.results.tests.size(); ++n) {
      if (run.results.outcomes[n] != Outcome::failed || !is_cleared(run.results.tests[n])) continue;
      run.results.outcomes[n] = Outcome::flaky;
      --run.summary.failed;
      ++run.summary.flaky;
    }
    for (auto* tests : {&run.summary.new_failures, &run.summary.observation.caught, &run.summary.observation.missed})
      std::erase_if(*tests, is_cleared);
    save_run(store, altitude, run);
  }
}

}  // namespace

void learn_and_log(Store store, RowId altitude_id, RowId build, std::span<const SessionRecord> records,
                   const Learner& learner, History& history, Catalog& catalog) {
  const Build& details = records.front().session.build;
  const std::string code = details.code();
  const auto runs = runs_of(records, learner.altitude);
  const auto open_failures = [&](const Run& run) {
    return failures_on_code(history, code, history.flavor_index(run.flavor));
  };
  std::vector<std::vector<TestIndex>> open_before;
  std::ranges::transform(runs, std::back_inserter(open_before), open_failures);
  const auto findings = learn_build(history, details, runs, learner);
  if (store.read_only) return;

  for (std::size_t n = 0; n < runs.size(); ++n) {
    LoggedRun logged{
        .build = build, .position = details.position, .line = details.line(), .flavor = runs[n].flavor, .code = code};
    fill_in(logged, runs[n], findings[n], catalog);
    logged.summary.saved = time_saved(runs[n], learner.altitude);
    for (const auto& record : records) {
      if (flavor_label(record.session.flavors) == logged.flavor) logged.summary.session = record.session.id;
    }
    const auto open_now = open_failures(runs[n]);
    std::vector<TestNumber> cleared;
    for (const TestIndex index : open_before[n]) {
      const TestPath& path = history.tests()[index].path;
      if (!sorted_contains(open_now, index) && runs[n].find(path) != nullptr)
        cleared.push_back(catalog.number_of(path));
    }
    sort_unique(cleared);
    if (!cleared.empty()) turn_into_flakes(store, altitude_id, logged, cleared);
    save_run(store, altitude_id, logged);
  }
  catalog.save();
}

}  // namespace smart_tests
