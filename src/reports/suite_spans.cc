#include "reports/suite_spans.h"

#include <algorithm>

namespace smart_tests {

void SuiteSpans::add(std::optional<Instant> start, Micros length) {
  ++count_;
  if (start) spans_.emplace_back(*start * 1000, (*start * 1000) + length);
}

Micros SuiteSpans::covered() {
  if (spans_.empty() || spans_.size() < count_) return 0;
  std::ranges::sort(spans_);
  Micros total = 0;
  Micros covered = 0;
  Micros reached = spans_.front().first;
  for (const auto& [start, end] : spans_) {
    total += end - start;
    covered += std::max<Micros>(0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  // Some reporters stamp every suite with the time at which they write the report. Others give whole seconds, which
  // make short suites seem to overlap.
  const bool is_one_stamp = spans_.back().first - spans_.front().first < covered / 10;
  const bool is_coarse = std::ranges::all_of(spans_, [](const auto& span) { return span.first % k_second == 0; }) &&
                         total < 5 * k_second * std::ssize(spans_);
  return is_one_stamp || is_coarse ? 0 : covered;
}

}  // namespace smart_tests
