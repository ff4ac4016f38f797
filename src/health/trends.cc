#include "health/trends.h"

namespace smart_tests {

void RunTotals::add(const RunSummary& run) {
  ++runs;
  failing_runs += run.verdict == VerdictState::failed ? 1 : 0;
  incomplete_runs += run.verdict == VerdictState::incomplete ? 1 : 0;
  flaky_runs += run.flaky > 0 ? 1 : 0;
  time += run.time;
  elapsed += run.elapsed;
  spent += run.elapsed != 0 ? run.elapsed : run.time;
  saved += run.saved;
  estimated += run.is_measured ? 0 : run.saved;
}

void ObservationTotals::add(const RunSummary& run) {
  if (!run.observation.made) return;
  ++runs;
  failing_runs += run.observation.saw_a_break() ? 1 : 0;
  caught += run.observation.caught.empty() ? 0 : 1;
  time += run.time;
  selected_time += run.observation.selected_time;
}

}  // namespace smart_tests
