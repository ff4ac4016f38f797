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
  bool is_observed = false;  // The skips were only noted, and every test ran.
  std::vector<Skip> skips;   // The reason with the most tests comes first.

  [[nodiscard]] double percent() const {
    return total == 0 ? 0 : 100 * static_cast<double>(selected) / static_cast<double>(total);
  }
};
DESCRIBE_FIELDS(SelectionSummary::Skip, why, tests);
DESCRIBE_FIELDS(SelectionSummary, goal, fallback, remark, selected, total, is_observed, skips);

SelectionSummary summary_of(const Subset& subset);
// Also remarks on the part that the subset's own worker had.
SelectionSummary summary_for_its_worker(const Subset& subset);

}  // namespace smart_tests
