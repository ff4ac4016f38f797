#pragma once

#include <functional>
#include <span>
#include <vector>

#include "predict/forest.h"

namespace smart_tests {

// All that is asked of XGBoost: to grow trees along the slopes of a loss.
struct Booster {
  struct Settings {
    int rounds = 0;
    int depth = 0;
    double step = 0;
    double least_weight = 0;  // Of a leaf.
  };

  struct Slopes {
    std::vector<float> gradients;
    std::vector<float> hessians;
  };

  // Appends the slopes of each row, given its margin so far.
  using Loss = std::function<void(std::span<const float> margins, Slopes& slopes)>;

  // `start` is each row's margin before the first tree.
  static Forest grow(std::span<const FeatureRow> rows, std::span<const float> start, const Settings& settings,
                     const Loss& loss);
};

}  // namespace smart_tests
