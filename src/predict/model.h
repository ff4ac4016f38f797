#pragma once

#include <span>
#include <string>
#include <vector>

#include "predict/features.h"

namespace smart_tests {

// Estimates how likely tests are to fail. Only the order and the proportions matter: calibration supplies the promise.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  // Above 0 for each test, and the same on every machine.
  [[nodiscard]] virtual std::vector<float> probabilities(std::span<const Features> tests) const = 0;

  // In a person's words, what weighed most for this test.
  [[nodiscard]] virtual std::string reason(const Features& test) const = 0;
};

// The model that `subset` and `evaluate` use.
const Model& default_model();

}  // namespace smart_tests
