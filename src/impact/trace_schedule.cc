#include "impact/trace_schedule.h"

namespace smart_tests {
namespace {

constexpr double k_allowed_cost = 0.25;
constexpr Instant k_fresh = 3 * k_day;

}  // namespace

bool is_costly(const PackedTraces& traces) {
  return traces.slowdown > 1 + k_allowed_cost;
}

bool should_trace(const RunToTrace& run, const std::optional<PackedTraces>& latest) {
  if (!latest) return true;
  // The first worker of this run may have recorded its traces already.
  if (latest->time == run.time && latest->code == run.code) return true;
  const bool is_fresh = run.time - latest->time < k_fresh;
  // Untraced runs show what tracing costs. A branch's own traces would serve few other builds anyway.
  if (is_fresh && (!run.is_on_default_branch || latest->code == run.code)) return false;
  if (latest->slowdown == 0 && !run.has_untraced_time && is_fresh) return false;
  return !is_costly(*latest) || run.lot < k_allowed_cost / (latest->slowdown - 1);
}

double slowdown_of(Micros traced, Micros plain) {
  if (plain <= 0) return 0;
  return traced - plain < 2 * k_second ? 1 : seconds_of(traced) / seconds_of(plain);
}

}  // namespace smart_tests
