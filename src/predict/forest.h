#pragma once

// A model of boosted trees. XGBoost grows the trees, but this code evaluates them, which gives the same result on every
// machine and shows what each feature contributed.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "predict/feature_row.h"

namespace smart_tests {

struct Forest {
  struct Node {
    Feature feature{};
    std::uint8_t threshold = 0;  // A row whose level is at or above this goes to the right child.
    std::uint16_t left = 0;      // The left child's index, or 0 in a leaf. The right child follows it.
    float value = 0;             // A leaf's value. An inner node has the mean of its leaves, weighted by training data.
  };
  using Tree = std::vector<Node>;

  std::vector<Tree> trees;

  [[nodiscard]] double margin(const FeatureRow& row) const;
  // Gives exactly what `margin` gives for each row, in a third of the time.
  [[nodiscard]] std::vector<double> margins(std::span<const FeatureRow* const> rows) const;

  // Follows the row down each tree, and credits each change of value to the evidence whose feature decided that step.
  void attribute(const FeatureRow& row, EvidenceWeights& weights) const;

  // The text form is a header, then a line for each tree. `parse` throws Error.
  [[nodiscard]] std::string text() const;
  static Forest parse(std::string_view text);
};
DESCRIBE_FIELDS(Forest::Node, feature, threshold, left, value);
DESCRIBE_FIELDS(Forest, trees);

}  // namespace smart_tests
