#pragma once

// Describes a subset in words for reports and pages: its goal, any fallback, and why tests were skipped.

#include <string>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

struct SelectionSummary {
  struct Skip {
    std::string why;
    std::vector<TestPath> tests;
  };

  std::string goal;      // Includes the strategy, if there is one.
  std::string fallback;  // Why the goal or the strategy was not followed, or empty.
  std::string remark;    // Any other notes, such as why what ran differs from what was selected.
  std::size_t selected = 0;
  std::size_t total = 0;
  std::vector<Skip> skips;  // The reason with the most tests comes first.

  [[nodiscard]] double percent() const {
    return total == 0 ? 0 : 100 * static_cast<double>(selected) / static_cast<double>(total);
  }
};

SelectionSummary summary_of(const Subset& subset);

}  // namespace smart_tests
