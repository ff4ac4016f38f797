#include "reports/googletest_times.h"

#include <algorithm>

namespace smart_tests {

// A suite that has not run has the timestamp 0, written in local time.
void GoogleTestTimes::add(const std::string& suite, std::optional<Instant> started_at, std::optional<Micros> time) {
  if (started_at && *started_at > k_day && time)
    suites_.push_back({.name = suite, .start = *started_at * 1000, .end = (*started_at * 1000) + *time});
}

void GoogleTestTimes::report(const CaseSink& sink) {
  // Older versions give only whole seconds.
  if (std::ranges::all_of(suites_, [](const Suite& suite) { return suite.start % k_second == 0; })) return;
  std::ranges::stable_sort(suites_, {}, &Suite::start);
  for (std::size_t n = 1; n < suites_.size(); ++n)
    sink({.class_name = suites_[n].name, .load = std::max<Micros>(0, suites_[n].start - suites_[n - 1].end)});
  if (const Micros busy = suites_.back().end - suites_.front().start; busy > 0) sink({.busy = busy});
}

}  // namespace smart_tests
