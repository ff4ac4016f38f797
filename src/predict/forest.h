#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "predict/feature_row.h"

namespace smart_tests {

// Boosted trees. XGBoost grows them, but they are walked here: that is the same on every machine, and shows what each
// feature contributed.
struct Forest {
  struct Node {
    Feature feature{};
    std::uint8_t threshold = 0;  // A level at or above it goes right.
    std::uint16_t left = 0;      // Counted from the root; the right child follows it. 0 in a leaf.
    float value = 0;             // Of a leaf; else the mean of the leaves below, by the weight of training data.

    static void fields(auto& self, auto& visit) { visit(self.feature, self.threshold, self.left, self.value); }
  };
  using Tree = std::vector<Node>;

  std::vector<Tree> trees;

  [[nodiscard]] double margin(const FeatureRow& row) const;

  // Credits each step's change of value to the feature that decided it.
  void attribute(const FeatureRow& row, EvidenceWeights& weights) const;

  // A header, then a line for each tree. `parse` throws Error.
  [[nodiscard]] std::string text() const;
  static Forest parse(std::string_view text);

  static void fields(auto& self, auto& visit) { visit(self.trees); }
};

}  // namespace smart_tests
