#pragma once

// Totals of a suite's runs by day, and of what observation mode would have caught and saved.

#include <string>
#include <vector>

#include "base/describe.h"
#include "domain/run_log.h"

namespace smart_tests {

struct RunTotals {
  Instant start = 0;
  std::size_t runs = 0;
  std::size_t failing_runs = 0;
  std::size_t incomplete_runs = 0;
  std::size_t flaky_runs = 0;
  Micros time = 0;
  Micros elapsed = 0;    // On the clock, for the runs that `run` has timed.
  Micros spent = 0;      // That, and the test time of the other runs.
  Micros saved = 0;      // See RunSummary.
  Micros estimated = 0;  // The part of `saved` that was not measured.

  void add(const RunSummary& run);
};
DESCRIBE_FIELDS(RunTotals, start, runs, failing_runs, incomplete_runs, flaky_runs, time, elapsed, spent, saved,
                estimated);

// Totals over the complete runs in observation mode whose subsets left tests out. A run counts as failing if its change
// newly broke a test outside quarantine, and as caught if such a test was selected.
struct ObservationTotals {
  std::size_t runs = 0;
  std::size_t failing_runs = 0;
  std::size_t caught = 0;
  Micros time = 0;
  Micros selected_time = 0;

  void add(const RunSummary& run);
};
DESCRIBE_FIELDS(ObservationTotals, runs, failing_runs, caught, time, selected_time);

// A run in observation mode that failed.
struct ObservedFailure {
  PublicId session = 0;  // The run's latest.
  Instant time = 0;      // 0 if it is undated.
  std::string branch;
  bool caught = false;
  std::vector<TestPath> missed;
  std::vector<PublicId> missed_in;  // If the run was missed, the session in which each of those failed.
  TestPath first_caught;
};
DESCRIBE_FIELDS(ObservedFailure, session, time, branch, caught, missed, missed_in, first_caught);

struct Trends {
  std::string suite;
  RunTotals total;
  std::vector<RunTotals> days;  // Every day, in UTC, oldest first. An undated run counts only in `total`.
  ObservationTotals observation;
  std::vector<ObservedFailure> observed_failures;  // Newest first.
  Instant before = 0;                              // The end of the period, which starts with `total`.
};
DESCRIBE_FIELDS(Trends, suite, total, days, observation, observed_failures, before);

}  // namespace smart_tests
