#pragma once

// Applies the selection strategies, such as `changed`, `flaky` and `tags`, to a plan.

#include <cstdint>
#include <map>
#include <vector>

#include "domain/change.h"
#include "domain/criteria.h"
#include "domain/plan.h"
#include "domain/source_map.h"

namespace smart_tests {

struct FlakeCount {
  std::uint32_t flakes = 0;
  std::uint32_t runs = 0;
};

// What the strategies go by, besides the plan.
struct StrategyInputs {
  const Change& change;
  const SourceMap* map = nullptr;
  std::map<TestPath, FlakeCount> flaky;
  std::vector<TestPath> failed_last;  // Sorted.
  Instant time = 0;
};

// Drops the tests that no strategy matches. If `predictive` is among the strategies, it drops nothing and makes the
// matches urgent instead. A strategy that cannot be worked out sets the plan's `doubt`.
void apply_strategies(Plan& plan, const Criteria& criteria, const StrategyInputs& inputs);

// Gives files the tags that their source declares, so that these count before any report has shown them.
void add_declared_tags(Plan& plan, const SourceMap& map);

}  // namespace smart_tests
