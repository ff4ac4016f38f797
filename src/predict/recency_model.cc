// A model with nothing to fit: each sign of trouble adds its weight. It uses arithmetic only, because the results of
// library functions such as exp differ between machines.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "predict/model.h"

namespace smart_tests {
namespace {

struct Weights {
  float base = 0;
  float recent_failure = 0;
  float past_failures = 0;
  float own_file = 0;
  float namesake = 0;
  float neighbour = 0;

  [[nodiscard]] float sum() const { return base + recent_failure + past_failures + own_file + namesake + neighbour; }
  [[nodiscard]] float largest() const {
    return std::max({base, recent_failure, past_failures, own_file, namesake, neighbour});
  }
};

Weights weights_of(const Features& test) {
  const auto runs = static_cast<float>(test.past != nullptr ? test.past->runs : 0);
  Weights weights{.base = 0.0005F + (0.1F / (1 + runs))};
  if (test.past != nullptr) {
    if (const auto since = test.past->runs_since_failure())
      weights.recent_failure = 0.4F / (1 + static_cast<float>(*since));
    weights.past_failures = 0.3F * static_cast<float>(test.past->failures + test.past->flakes) / (runs + 5);
  }
  if (test.change.own_file_changed) weights.own_file = 0.4F;
  if (!test.change.namesake.empty()) weights.namesake = 0.2F;
  weights.neighbour = 0.02F * test.change.closeness;
  return weights;
}

std::string failure_record(const TestStats& past) {
  constexpr std::uint32_t k_window = 10;
  const auto since = past.runs_since_failure();
  if (!since) return fmt::format("flaked in {} of its {}", past.flakes, counted(past.runs, "run"));
  if (*since >= k_window)
    return fmt::format("failed in {} of its {} runs, last {} runs ago", past.failures, past.runs, *since + 1);
  if (past.runs == 1) return "failed its only run";
  return fmt::format("failed {} of its last {} runs", std::popcount(past.recent_failures & ((1U << k_window) - 1)),
                     std::min(k_window, past.runs));
}

class RecencyModel final : public Model {
 public:
  [[nodiscard]] std::vector<float> probabilities(std::span<const Features> tests) const override {
    std::vector<float> chances;
    chances.reserve(tests.size());
    for (const auto& test : tests) chances.push_back(std::min(1.0F, weights_of(test).sum()));
    return chances;
  }

  [[nodiscard]] std::string reason(const Features& test) const override {
    const Weights weights = weights_of(test);
    const float largest = weights.largest();
    if (largest == weights.own_file) return "its own file changed";
    if (largest == weights.namesake) return fmt::format("named after {}, which changed", test.change.namesake);
    if (largest == weights.neighbour) return fmt::format("its name resembles {}, which changed", test.change.neighbour);
    if (test.past == nullptr) return "has no recorded result";
    if (test.past->failures + test.past->flakes > 0) return failure_record(*test.past);
    return test.past->runs == 0 ? "has only been skipped" : "no failure in " + counted(test.past->runs, "run");
  }
};

}  // namespace

const Model& default_model() {
  static const RecencyModel k_model;
  return k_model;
}

}  // namespace smart_tests
