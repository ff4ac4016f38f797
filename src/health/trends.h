#pragma once

#include <string>
#include <vector>

#include "domain/run_log.h"

namespace smart_tests {

struct RunTotals {
  Instant start = 0;
  std::size_t runs = 0;
  std::size_t failing_runs = 0;
  std::size_t incomplete_runs = 0;
  std::size_t flaky_runs = 0;
  Micros time = 0;
  Micros saved = 0;

  void add(const RunSummary& run);
};

// Over the complete runs in observation mode whose subsets left tests out. One is failing if its change newly broke a
// test outside quarantine, and caught if such a test was selected.
struct ObservationTotals {
  std::size_t runs = 0;
  std::size_t failing_runs = 0;
  std::size_t caught = 0;
  Micros time = 0;
  Micros selected_time = 0;

  void add(const RunSummary& run);
};

// A run in observation mode that failed.
struct ObservedFailure {
  PublicId session = 0;
  Instant time = 0;
  std::string branch;
  bool caught = false;
  std::vector<TestPath> missed;
};

struct Trends {
  std::string suite;
  RunTotals total;
  std::vector<RunTotals> days;  // Every day, in UTC, oldest first.
  ObservationTotals observation;
  std::vector<ObservedFailure> observed_failures;  // Newest first.
};

}  // namespace smart_tests
