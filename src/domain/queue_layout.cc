#include "domain/queue_layout.h"

#include <fmt/core.h>

#include <numeric>

#include "base/text.h"

namespace smart_tests {

std::string TimeFloor::why_not_more_than(std::size_t workers) const {
  const Micros share = work / static_cast<Micros>(std::max<std::size_t>(1, workers));
  const std::string opening = fmt::format("more than {} would not help", counted(workers, "worker"));
  if (longest > 0 && 10 * longest >= 9 * share)
    return fmt::format("{}: none can finish before {}, which takes {}", opening, name, format_duration(longest));
  if (start <= 2 * share) return "";
  return fmt::format("{} much: each takes {} to start, and only {} for its tests", opening, format_duration(start),
                     format_duration(share));
}

Micros QueueLayout::time_of(const Places& places) const {
  Micros time = 0;
  for (const auto [first, end] : places) time = std::accumulate(times.begin() + first, times.begin() + end, time);
  return time;
}

}  // namespace smart_tests
