#include "predict/model.h"

#include <algorithm>

#include "base/portable_math.h"

namespace smart_tests {
namespace {

struct SourceWeight {
  Feature feature;
  double weight;
};

// One factor of the odds of a failure: 1 plus the weighted scores, raised to a power.
struct SourceTerm {
  std::array<SourceWeight, 3> scores;
  double power;

  [[nodiscard]] double lift(const FeatureRow& row) const {
    double sum = 0;
    for (const auto& [feature, weight] : scores) sum += weight == 0 ? 0 : weight * row.value(feature);
    return sum;
  }

  [[nodiscard]] double margin(const FeatureRow& row) const {
    const double sum = lift(row);
    return sum > 0 ? power * portable_log(1 + sum) : 0;
  }
};

// bench/fit_weights.py gives these numbers; see docs/benchmarks.md.
constexpr std::array k_source_terms{
    SourceTerm{.scores = {{{Feature::similarity, 30}, {Feature::reach, 10}, {Feature::co_change, 3}}}, .power = 1},
    SourceTerm{.scores = {{{Feature::execution, 9}}}, .power = 1},
    SourceTerm{.scores = {{{Feature::case_similarity, 4}}}, .power = 1}};
// The prior was trained on histories without source, where past failures had to stand in for all else. Beside evidence
// for each test it counts less, so that a failure which is known already does not drown what this change says.
constexpr double k_prior_beside_evidence = 0.5;

double weight_of_prior(const FeatureRow& row) {
  return row[Feature::tests_with_evidence] > 0 ? k_prior_beside_evidence : 1;
}

double with_source(double prior_margin, const FeatureRow& row) {
  double margin = weight_of_prior(row) * prior_margin;
  for (const auto& term : k_source_terms) margin += term.margin(row);
  return margin;
}

}  // namespace

const Forest& built_in_prior() {
  static const Forest k_prior = Forest::parse(built_in_prior_text());
  return k_prior;
}

double base_margin(const Forest& prior, const FeatureRow& row) {
  return with_source(prior.margin(row), row);
}

double odds_of(double margin) {
  return portable_exp(std::clamp(margin, -30.0, 30.0));
}

std::vector<double> failure_shares(const Forest& prior, const Forest& project, const Clues& clues,
                                   std::span<const std::uint32_t> numbers) {
  std::vector<const FeatureRow*> rows;
  rows.reserve(clues.distinct.size());
  for (const auto& clue : clues.distinct) rows.push_back(&clue.row);
  auto odds = prior.margins(rows);
  const auto corrections = project.margins(rows);
  for (std::size_t n = 0; n < rows.size(); ++n) odds[n] = odds_of(with_source(odds[n], *rows[n]) + corrections[n]);

  std::vector<double> shares(numbers.size());
  double total = 0;
  for (std::size_t n = 0; n < numbers.size(); ++n) total += shares[n] = numbers[n] == 0 ? 0 : odds[numbers[n] - 1];
  for (double& share : shares) share = total > 0 ? share / total : 0;
  return shares;
}

EvidenceWeights evidence_for(const Forest& prior, const Forest& project, const FeatureRow& row) {
  EvidenceWeights weights{};
  prior.attribute(row, weights);
  for (double& weight : weights) weight *= weight_of_prior(row);
  project.attribute(row, weights);
  for (const auto& term : k_source_terms) {
    const double lift = term.lift(row);
    for (const auto& [feature, weight] : term.scores) {
      if (lift > 0)
        weights[static_cast<std::size_t>(evidence_of(feature))] +=
            term.margin(row) * weight * row.value(feature) / lift;
    }
  }
  return weights;
}

}  // namespace smart_tests
