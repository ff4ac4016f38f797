#pragma once

// The only use of XGBoost: it grows boosted trees from the gradients of a loss that the caller computes.

#include <functional>
#include <span>
#include <vector>

#include "predict/forest.h"

namespace smart_tests {

struct Booster {
  struct Settings {
    int rounds = 0;
    int depth = 0;
    double step = 0;
    double min_child_weight = 0;  // The smallest sum of hessians that a leaf may have.
  };

  struct Gradients {
    std::vector<float> gradients;
    std::vector<float> hessians;
  };

  // A loss function appends each row's gradient and hessian to `slopes`, given the rows' margins so far.
  using Loss = std::function<void(std::span<const float> margins, Gradients& slopes)>;

  // `start` is each row's margin before the first tree.
  static Forest grow(std::span<const FeatureRow> rows, std::span<const float> start, const Settings& settings,
                     const Loss& loss);
};

}  // namespace smart_tests
