#include "service/rehearsals.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "predict/calibration.h"
#include "predict/costs.h"
#include "predict/fault_ranking.h"
#include "predict/model.h"
#include "predict/ranking.h"
#include "predict/rehearsals.h"
#include "predict/run_scope.h"
#include "select/confidence.h"
#include "store/calibrations.h"
#include "store/catalog.h"
#include "store/sessions.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

bool is_sound(const FaultRanking& ranking) {
  const auto is_sound_group = [](const EvidenceGroup& group) {
    return std::abs(group.execution) < k_score_range && std::abs(group.similarity) < k_score_range &&
           group.share >= 0 && group.share <= 2;
  };
  const auto is_sound_failure = [&](const RankedFailure& failure) {
    return std::abs(failure.lift) < k_score_range && is_sound_group(failure.evidence);
  };
  return std::ranges::all_of(ranking.groups, is_sound_group) && std::ranges::all_of(ranking.failures, is_sound_failure);
}

// The suite as the history knows it, or else as the latest calibration found it.
SuiteSketch suite_today(const Calibration& latest, const History& history, const Rules& rules) {
  const auto tests = known_tests(history, "", std::nullopt);
  SuiteSketch sketch = tests.empty() ? latest.sketch : sketch_of(tests, 0);
  sketch.time = now();
  if (tests.empty()) return sketch;
  const Change change;
  const RankingInput input{.candidates = tests, .change = change, .flavor = history.flavors.front().label};
  add_costs(make_ranking(history, input, {}, {.prior = built_in_prior(), .rules = rules}).plan, sketch);
  return sketch;
}

RehearsalReport::Promise promise_of(double confidence, const Rehearsals& rehearsals, std::span<const PastBreak> breaks,
                                    const SuiteSketch& today) {
  RehearsalReport::Promise promise{.confidence = confidence,
                                   .faults_needed = breaks_needed(confidence),
                                   .is_replaced = breaks.size() >= breaks_needed(confidence)};
  const auto cut = rehearsed_cut(rehearsals.breaks(today.work), breaks, confidence);
  if (!cut || promise.is_replaced) return promise;
  promise.faults = cut->faults;
  promise.easiest_kind = cut->easiest_kind;
  promise.real_breaks = cut->judged;
  promise.real_misses = cut->judged - cut->caught;
  const auto faults = rehearsals.for_the_cut();
  for (const auto& each : faults)
    promise.work_share += work_share_at(*each.ranking, lift_of(cut->threshold, today.work));
  promise.work_share /= static_cast<double>(faults.size());
  promise.elapsed = today.start + std::llround(promise.work_share * static_cast<double>(today.full_run - today.start));
  return promise;
}

}  // namespace

void keep_calibration(Store store, const Calibration& calibration) {
  const auto is_sound_fault = [](const Fault& fault) { return is_sound(fault.traced) && is_sound(fault.untraced); };
  const SuiteSketch& sketch = calibration.sketch;
  if (calibration.uid.empty() || calibration.suite.empty() || sketch.time < 0 || sketch.start < 0 ||
      sketch.full_run < sketch.start || !std::ranges::is_sorted(sketch.tests) ||
      !std::ranges::all_of(calibration.faults, is_sound_fault))
    throw Error("calibration '{:.40}' is damaged", calibration.uid);
  if (!calibration.faults.empty()) save_calibration(store, ensure_suite(store, calibration.suite), calibration);
}

std::optional<RehearsalReport> report_on_rehearsals(std::span<const Calibration> calibrations, const History& history,
                                                    const Rules& rules) {
  if (calibrations.empty()) return std::nullopt;
  const SuiteSketch today = suite_today(calibrations.back(), history, rules);
  const bool is_traced = rules.traces && !Rehearsals(calibrations, today, true).for_the_cut().empty();
  const Rehearsals rehearsals(calibrations, today, is_traced);
  RehearsalReport report{.time = calibrations.back().sketch.time,
                         .age = age_of(calibrations.back(), today),
                         .breaking = std::vector<std::size_t>(k_fault_kinds),
                         .is_traced = is_traced,
                         .full_run = today.full_run,
                         .powers = rehearsals.powers(),
                         .fitted_on = rehearsals.for_powers().size()};
  report.is_timed_with_tracing =
      is_traced && (history.flavors.empty() || !runner_speed(history, history.flavors.front().label, 0).is_untraced);
  for (const auto& calibration : calibrations) {
    const auto was_made = [](const Fault& fault) { return fault.outcome != FaultOutcome::misfit; };
    if (age_of(calibration, today) < 1) report.tried += std::ranges::count_if(calibration.faults, was_made);
  }
  for (const auto& list : {rehearsals.for_powers(), rehearsals.for_the_cut()}) {
    for (const auto& each : list) ++report.breaking.at(static_cast<std::size_t>(each.fault->kind));
  }
  auto breaks = past_breaks(history, {.known = true}, rules);
  if (is_traced) breaks = with_penalties(std::move(breaks));
  for (const double confidence : {0.8, 0.9, 0.95, 0.99})
    report.promises.push_back(promise_of(confidence, rehearsals, breaks, today));
  return report;
}

}  // namespace smart_tests
