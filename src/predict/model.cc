#include "predict/model.h"

#include <algorithm>

#include "base/portable_math.h"
#include "predict/source_terms.h"

namespace smart_tests {
namespace {

double with_source(double prior_margin, const FeatureRow& row) {
  return (weight_of_prior(row) * prior_margin) + source_margin(row);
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
  attribute_source_margin(row, weights);
  return weights;
}

}  // namespace smart_tests
