#include "service/model_report.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "predict/calibration.h"
#include "predict/model.h"
#include "predict/refit.h"
#include "select/confidence.h"
#include "service/rehearsals.h"
#include "service/suite_history.h"
#include "store/calibrations.h"

namespace smart_tests {
namespace {

// How far each kind of evidence lifted the tests that failed above those that passed beside them.
std::vector<ModelReport::Weight> weights_of(const ProjectModel& model) {
  EvidenceWeights lifts{};
  for (const auto& training_run : model.training_runs) {
    double blame = 0;
    double tests = 0;
    for (const auto& example : training_run.examples) {
      blame += example.blame;
      tests += example.stands_for;
    }
    for (const auto& example : training_run.examples) {
      const EvidenceWeights weights = evidence_for(built_in_prior(), model.forest, example.row);
      for (std::size_t kind = 0; kind < lifts.size(); ++kind)
        lifts.at(kind) += weights.at(kind) * ((example.blame / blame) - (example.stands_for / tests));
    }
  }
  for (double& lift : lifts) lift = std::max(0.0, lift);
  const double total = std::accumulate(lifts.begin(), lifts.end(), 0.0);
  std::vector<ModelReport::Weight> weights;
  for (std::size_t kind = 0; kind < lifts.size(); ++kind) {
    if (lifts.at(kind) > total / 100)
      weights.push_back(
          {.evidence = std::string(describe(static_cast<Evidence>(kind))), .share = lifts.at(kind) / total});
  }
  std::ranges::stable_sort(weights, std::greater<>(), &ModelReport::Weight::share);
  return weights;
}

ModelReport report_of(const History& history, const Rules& rules, bool weights) {
  const auto breaks = past_breaks(history, {.known = true}, rules);
  const ProjectModel& model = history.model;
  ModelReport report{.builds = history.builds,
                     .tests = static_cast<std::size_t>(std::ranges::count_if(history.tests(), &TestStats::has_results)),
                     .failing_runs = model.runs_seen,
                     .breaks = breaks.size(),
                     .fitted_on = model.runs_used,
                     .next_fit_at = next_fit_at(model),
                     .fits_adopted = model.fits_adopted,
                     .fits_rejected = model.fits_rejected,
                     .weights = weights ? weights_of(model) : std::vector<ModelReport::Weight>()};
  report.builds_since_full_run = history.builds;
  for (const auto& flavor : history.flavors) {
    report.full_runs += flavor.full_runs.size();
    if (!flavor.full_runs.empty())
      report.builds_since_full_run =
          std::min<std::size_t>(report.builds_since_full_run, history.builds - 1 - flavor.full_runs.back().number);
  }
  const bool sampled = std::ranges::any_of(history.flavors, &FlavorHistory::subsets_in_use);
  for (const double confidence : {0.8, 0.9, 0.95, 0.99}) {
    const Cut cut = confidence_cut(breaks, confidence, sampled).value_or(Cut{.aim = confidence});
    report.promises.push_back({.confidence = confidence,
                               .breaks_needed = breaks_needed(confidence),
                               .judged = cut.judged,
                               .caught = cut.caught,
                               .aim = cut.aim});
  }
  return report;
}

}  // namespace

std::vector<ModelReport> model_reports(Store store, const ModelQuestion& question) {
  std::vector<ModelReport> reports;
  for (const auto& name : suite_names(store)) {
    if (question.suite && name != question.suite) continue;
    const RowId suite = ensure_suite(store, name);
    const History history = SuiteHistory(store, suite).latest();
    const auto calibrations = calibrations_of(store, suite);
    if (history.builds == 0 && calibrations.empty()) continue;
    const auto own = question.suite_rules.find(name);
    const Rules& rules = own != question.suite_rules.end() ? own->second : question.rules;
    ModelReport& report = reports.emplace_back(report_of(history, rules, question.weights));
    report.rehearsals = report_on_rehearsals(calibrations, history, rules);
    report.suite = name;
    report.last_session = last_reported_session(store, suite).value_or(0);
  }
  if (reports.empty() && question.suite) throw Error("test suite '{}' has no results in this store", *question.suite);
  return reports;
}

}  // namespace smart_tests
