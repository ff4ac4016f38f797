#include "predict/source_terms.h"

#include <vector>

#include "base/portable_math.h"
#include "base/text.h"

namespace smart_tests {
namespace {

double weight_named(std::string_view name) {
  for (const auto line : lines_of(source_weights_text())) {
    if (before_first(line, " ") == name) return parse_number(after_last(line, " ")).value_or(0);
  }
  return 0;
}

struct Factor {
  std::vector<std::pair<Feature, double>> weights;
  double power = 1;

  [[nodiscard]] double lift(const FeatureRow& row) const {
    double sum = 0;
    for (const auto& [feature, weight] : weights) sum += weight * row.value(feature);
    return sum;
  }

  [[nodiscard]] double margin(const FeatureRow& row) const {
    const double sum = lift(row);
    return sum > 0 ? power * portable_log(1 + sum) : 0;
  }
};

const std::vector<Factor>& terms() {
  static const std::vector<Factor> k_terms{
      {.weights = {{Feature::similarity, weight_named("similarity")},
                   {Feature::reach, weight_named("reach")},
                   {Feature::co_change, weight_named("co_change")}}},
      {.weights = {{Feature::execution, weight_named("execution")}}, .power = weight_named("execution_power")},
      {.weights = {{Feature::case_similarity, weight_named("case_similarity")}},
       .power = weight_named("case_similarity_power")}};
  return k_terms;
}

const Factor& factor_of(Feature feature) {
  return *std::ranges::find(terms(), feature, [](const Factor& factor) { return factor.weights.front().first; });
}

}  // namespace

double margin_of(Feature feature, double value) {
  const Factor& factor = factor_of(feature);
  return factor.power * portable_log(1 + (factor.weights.front().second * value));
}

double raised(Feature feature, double value, double power) {
  if (power == 1 || value <= 0) return value;
  const double weight = factor_of(feature).weights.front().second;
  return (portable_exp(power * portable_log(1 + (weight * value))) - 1) / weight;
}

double weight_of_prior(const FeatureRow& row) {
  static const double k_beside_evidence = weight_named("prior");
  return row[Feature::tests_with_evidence] > 0 ? k_beside_evidence : 1;
}

double source_margin(const FeatureRow& row) {
  double margin = 0;
  for (const auto& term : terms()) margin += term.margin(row);
  return margin;
}

void attribute_source_margin(const FeatureRow& row, EvidenceWeights& weights) {
  for (const auto& term : terms()) {
    const double lift = term.lift(row);
    for (const auto& [feature, weight] : term.weights) {
      if (lift > 0)
        weights.at(static_cast<std::size_t>(evidence_of(feature))) +=
            term.margin(row) * weight * row.value(feature) / lift;
    }
  }
}

}  // namespace smart_tests
