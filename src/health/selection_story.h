#pragma once

#include <string>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

// What a subset did, as reports and pages tell it.
struct SelectionStory {
  struct Skip {
    std::string why;
    std::vector<TestPath> tests;
  };

  std::string goal;      // With the strategy.
  std::string fallback;  // Why the goal or the strategy was not followed, or empty.
  std::string remark;    // Whatever else sets what ran apart from what was selected.
  std::size_t selected = 0;
  std::size_t total = 0;
  std::vector<Skip> skips;  // The most first.

  [[nodiscard]] double percent() const {
    return total == 0 ? 0 : 100 * static_cast<double>(selected) / static_cast<double>(total);
  }
};

SelectionStory story_of(const Subset& subset);

}  // namespace smart_tests
