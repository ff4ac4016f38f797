#include "health/trends.h"

namespace smart_tests {

void RunTotals::add(const RunSummary& run) {
  ++runs;
  failing_runs += run.failed > 0 ? 1 : 0;
  flaky_runs += run.flaky > 0 ? 1 : 0;
  time += run.time;
  saved += run.saved;
}

void ObservationTotals::add(const RunSummary& run) {
  if (!run.observation.made) return;
  ++runs;
  failing_runs += run.failed > 0 ? 1 : 0;
  caught += run.observation.failures_caught > 0 ? 1 : 0;
  time += run.time;
  selected_time += run.observation.selected_time;
}

}  // namespace smart_tests
