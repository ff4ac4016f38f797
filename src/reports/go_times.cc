#include "reports/go_times.h"

#include <algorithm>
#include <vector>

#include "reports/json_fields.h"

namespace smart_tests {
namespace {

// A longer silence is a cold build, or lies between two logs that were joined.
constexpr Micros k_longest_link = 30 * k_second;

Micros time_of_day(const Json& event) {
  return 1000 * parse_timestamp(text_in(event, "Time")).value_or(0);
}

struct Activity {
  Micros running = 0;  // Some test binary was running.
  Micros between = 0;
};

Activity activity_of(std::vector<std::pair<Micros, Micros>> spans) {
  std::ranges::sort(spans);
  Activity found;
  Micros reached = spans.front().first;
  for (const auto& [start, end] : spans) {
    if (start > reached && start - reached < k_longest_link) found.between += start - reached;
    found.running += std::max<Micros>(0, end - std::max(start, reached));
    reached = std::max(reached, end);
  }
  return found;
}

}  // namespace

// The durations of parallel tests do not add up to the time that they took, so the times of the events come first.
Micros GoTimes::Package::time_beyond_tests() const {
  const Micros tests = has_parallel_tests && first_test_at != 0 ? last_test_at - first_test_at : time_of_tests;
  return std::max<Micros>(0, elapsed - std::max<Micros>(0, tests));
}

void GoTimes::note(const Json& event) {
  Package& package = packages_[text_in(event, "Package")];
  const std::string action = text_in(event, "Action");
  const std::string test = text_in(event, "Test");
  if (package.has_ended) return;
  if (test.empty() && action == "output") {
    const std::string output = text_in(event, "Output");
    package.is_cached |= output.starts_with("ok  \t") && output.contains("\t(cached)");
  }
  package.has_parallel_tests |= action == "pause";
  if (action == "run" && !package.has_tests) {
    package.has_tests = true;
    package.first_test_at = time_of_day(event);
  }
  if (action != "pass" && action != "fail" && action != "skip") return;
  const Micros elapsed = duration_in(event, "Elapsed", 1).value_or(0);
  if (test.empty()) {
    package.has_ended = true;
    package.ended_at = time_of_day(event);
    package.elapsed = elapsed;
  } else if (!test.contains('/')) {
    package.time_of_tests += elapsed;
    package.last_test_at = time_of_day(event);
  }
}

bool GoTimes::is_cached(const std::string& package) const {
  const auto found = packages_.find(package);
  return found != packages_.end() && found->second.is_cached;
}

// No event tells how long a package took to link. But while no test binary runs, Go is building the next ones, so each
// package gets an equal share of that time. The first link comes before any event.
void GoTimes::report(const CaseSink& sink) const {
  std::vector<std::pair<Micros, Micros>> spans;
  for (const auto& [name, package] : packages_) {
    if (package.has_tests && package.ended_at != 0)
      spans.emplace_back(package.ended_at - package.elapsed, package.ended_at);
  }
  const Activity activity = spans.empty() ? Activity() : activity_of(spans);
  const Micros link = activity.between / std::max<Micros>(1, std::ssize(spans) - 1);
  Micros links = 0;
  bool has_run_any = false;
  for (const auto& [name, package] : packages_) {
    if (!package.has_tests || !package.has_ended || package.is_cached || package.elapsed == 0) continue;
    sink({.suite = name, .class_name = name, .load = package.time_beyond_tests() + link});
    links += link;
    has_run_any = true;
  }
  if (has_run_any && activity.running > 0) sink({.busy = activity.running + links});
}

}  // namespace smart_tests
