#include "predict/training.h"

#include <cmath>

#include "base/portable_math.h"
#include "predict/booster.h"
#include "predict/model.h"

namespace smart_tests {
namespace {

constexpr Booster::Settings k_prior_settings{.rounds = 120, .depth = 4, .step = 0.1, .least_weight = 10};
constexpr Booster::Settings k_project_settings{.rounds = 70, .depth = 4, .step = 0.08, .least_weight = 3};

struct WeightedLesson {
  const Lesson* lesson = nullptr;
  double weight = 1;
};

// Each example's share of the chance that something fails, times the tests that it stands for.
std::vector<double> shares_of(const Lesson& lesson, std::span<const float> margins) {
  std::vector<double> shares;
  shares.reserve(margins.size());
  double total = 0;
  for (std::size_t n = 0; n < margins.size(); ++n)
    total += shares.emplace_back(lesson.examples[n].stands_for * odds_of(margins[n]));
  for (double& share : shares) share /= total;
  return shares;
}

// Each run is a softmax of its own. A subset then teaches as truly as a full run: it compares only tests that ran.
Forest boost(const Forest& prior, std::span<const WeightedLesson> lessons, const Booster::Settings& settings) {
  std::vector<FeatureRow> rows;
  std::vector<float> start;
  for (const auto& each : lessons) {
    for (const auto& example : each.lesson->examples) {
      rows.push_back(example.row);
      start.push_back(static_cast<float>(base_margin(prior, example.row)));
    }
  }
  return Booster::grow(rows, start, settings, [&](std::span<const float> margins, Booster::Slopes& slopes) {
    for (const auto& [lesson, weight] : lessons) {
      const auto& examples = lesson->examples;
      const auto shares = shares_of(*lesson, margins.subspan(slopes.gradients.size(), examples.size()));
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

Forest train_prior(std::span<const std::vector<Lesson>> projects) {
  std::vector<WeightedLesson> lessons;
  double total = 0;
  for (const auto& project : projects) {
    const double root = std::sqrt(static_cast<double>(project.size()));
    for (const auto& lesson : project) total += lessons.emplace_back(&lesson, 1 / (root * std::sqrt(root))).weight;
  }
  for (auto& each : lessons) each.weight *= static_cast<double>(lessons.size()) / total;
  return boost({}, lessons, k_prior_settings);
}

Forest train_on_top(const Forest& prior, std::span<const Lesson> lessons) {
  std::vector<WeightedLesson> weighted;
  for (const auto& lesson : lessons) weighted.push_back({.lesson = &lesson});
  return boost(prior, weighted, k_project_settings);
}

double loss_of(const Forest& prior, const Forest& project, std::span<const Lesson> lessons) {
  double loss = 0;
  for (const auto& lesson : lessons) {
    std::vector<float> margins;
    margins.reserve(lesson.examples.size());
    for (const auto& example : lesson.examples)
      margins.push_back(static_cast<float>(base_margin(prior, example.row) + project.margin(example.row)));
    const auto shares = shares_of(lesson, margins);
    for (std::size_t n = 0; n < shares.size(); ++n) loss -= lesson.examples[n].blame * portable_log(shares[n]);
  }
  return loss;
}

}  // namespace smart_tests
