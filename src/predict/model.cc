#include "predict/model.h"

#include <algorithm>

#include "base/portable_math.h"

namespace smart_tests {
namespace {

struct SourceWeight {
  Feature feature;
  double weight;
};

// The odds of a failure are multiplied by 1 plus the weighted scores. The weights were chosen on four histories whose
// repositories could be read; see docs/benchmarks.md.
constexpr std::array k_source_weights{SourceWeight{Feature::similarity, 30}, SourceWeight{Feature::reach, 10},
                                      SourceWeight{Feature::co_change, 3}};

double source_lift(const FeatureRow& row) {
  double lift = 0;
  for (const auto& [feature, weight] : k_source_weights) lift += weight * row.value(feature);
  return lift;
}

double source_margin(const FeatureRow& row) {
  const double lift = source_lift(row);
  return lift > 0 ? portable_log(1 + lift) : 0;
}

}  // namespace

const Forest& built_in_prior() {
  static const Forest k_prior = Forest::parse(built_in_prior_text());
  return k_prior;
}

double base_margin(const Forest& prior, const FeatureRow& row) {
  return prior.margin(row) + source_margin(row);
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
  for (std::size_t n = 0; n < rows.size(); ++n) odds[n] = odds_of(odds[n] + source_margin(*rows[n]) + corrections[n]);

  std::vector<double> shares(numbers.size());
  double total = 0;
  for (std::size_t n = 0; n < numbers.size(); ++n) total += shares[n] = numbers[n] == 0 ? 0 : odds[numbers[n] - 1];
  for (double& share : shares) share = total > 0 ? share / total : 0;
  return shares;
}

EvidenceWeights evidence_for(const Forest& prior, const Forest& project, const FeatureRow& row) {
  EvidenceWeights weights{};
  prior.attribute(row, weights);
  project.attribute(row, weights);
  if (const double lift = source_lift(row); lift > 0) {
    for (const auto& [feature, weight] : k_source_weights) {
      weights[static_cast<std::size_t>(evidence_of(feature))] +=
          source_margin(row) * weight * row.value(feature) / lift;
    }
  }
  return weights;
}

}  // namespace smart_tests
