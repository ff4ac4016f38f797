#include "predict/training.h"

#include <cmath>

#include "base/portable_math.h"
#include "predict/booster.h"
#include "predict/model.h"

namespace smart_tests {
namespace {

constexpr Booster::Settings k_prior_settings{.rounds = 120, .depth = 4, .step = 0.1, .min_child_weight = 10};
constexpr Booster::Settings k_project_settings{.rounds = 70, .depth = 4, .step = 0.08, .min_child_weight = 3};

struct WeightedRun {
  const TrainingRun* training_run = nullptr;
  double weight = 1;
};

// Each example's share of the chance that something fails, times the tests that it stands for.
std::vector<double> shares_of(const TrainingRun& training_run, std::span<const float> margins) {
  std::vector<double> shares;
  shares.reserve(margins.size());
  double total = 0;
  for (std::size_t n = 0; n < margins.size(); ++n)
    total += shares.emplace_back(training_run.examples[n].stands_for * odds_of(margins[n]));
  for (double& share : shares) share /= total;
  return shares;
}

// Each run has a softmax of its own, which compares only the tests that ran. A subset is therefore as valid for
// training as a full run.
Forest boost(const Forest& prior, std::span<const WeightedRun> training_runs, const Booster::Settings& settings) {
  std::vector<FeatureRow> rows;
  std::vector<float> start;
  for (const auto& each : training_runs) {
    for (const auto& example : each.training_run->examples) {
      rows.push_back(example.row);
      start.push_back(static_cast<float>(base_margin(prior, example.row)));
    }
  }
  return Booster::grow(rows, start, settings, [&](std::span<const float> margins, Booster::Gradients& slopes) {
    for (const auto& [training_run, weight] : training_runs) {
      const auto& examples = training_run->examples;
      const auto shares = shares_of(*training_run, margins.subspan(slopes.gradients.size(), examples.size()));
      double blame = 0;
      for (const auto& example : examples) blame += example.blame;
      for (std::size_t n = 0; n < examples.size(); ++n) {
        slopes.gradients.push_back(static_cast<float>(weight * ((blame * shares[n]) - examples[n].blame)));
        slopes.hessians.push_back(static_cast<float>((weight * blame * shares[n] * (1 - shares[n])) + 1e-6));
      }
    }
  });
}

}  // namespace

Forest train_prior(std::span<const std::vector<TrainingRun>> projects) {
  std::vector<WeightedRun> training_runs;
  double total = 0;
  for (const auto& project : projects) {
    const double root = std::sqrt(static_cast<double>(project.size()));
    for (const auto& training_run : project)
      total += training_runs.emplace_back(&training_run, 1 / (root * std::sqrt(root))).weight;
  }
  for (auto& each : training_runs) each.weight *= static_cast<double>(training_runs.size()) / total;
  return boost({}, training_runs, k_prior_settings);
}

Forest train_on_top(const Forest& prior, std::span<const TrainingRun> training_runs) {
  std::vector<WeightedRun> weighted;
  for (const auto& training_run : training_runs) weighted.push_back({.training_run = &training_run});
  return boost(prior, weighted, k_project_settings);
}

double loss_of(const Forest& prior, const Forest& project, std::span<const TrainingRun> training_runs) {
  double loss = 0;
  for (const auto& training_run : training_runs) {
    std::vector<float> margins;
    margins.reserve(training_run.examples.size());
    for (const auto& example : training_run.examples)
      margins.push_back(static_cast<float>(base_margin(prior, example.row) + project.margin(example.row)));
    const auto shares = shares_of(training_run, margins);
    for (std::size_t n = 0; n < shares.size(); ++n) loss -= training_run.examples[n].blame * portable_log(shares[n]);
  }
  return loss;
}

}  // namespace smart_tests
