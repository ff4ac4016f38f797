#pragma once

// Finds how long a runner was busy, from the timestamps and times of a report's suites. Suites that overlap ran in
// parallel.

#include <optional>
#include <utility>
#include <vector>

#include "base/time.h"

namespace smart_tests {

class SuiteSpans {
 public:
  void add(std::optional<Instant> start, Micros length);
  [[nodiscard]] std::size_t count() const { return count_; }
  // The time in which any suite was running. It is 0 if the timestamps cannot be trusted.
  [[nodiscard]] Micros covered();

 private:
  std::size_t count_ = 0;
  std::vector<std::pair<Micros, Micros>> spans_;  // Starts and ends.
};

}  // namespace smart_tests
