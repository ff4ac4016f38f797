#pragma once

// What is kept of each run for health reports, trends and the strategies. Tests are identified by their numbers in the
// suite's catalog.

#include <cstdint>
#include <string>
#include <vector>

#include "base/describe.h"
#include "domain/run.h"

namespace smart_tests {

using TestNumber = std::uint32_t;

// What a subset in observation mode would have done. It is made only for a complete run whose subset left tests out.
struct Observation {
  bool made = false;
  Micros selected_time = 0;
  // The tests that the change newly broke, outside quarantine: those that were selected, and those that were not.
  std::vector<TestNumber> caught;
  std::vector<TestNumber> missed;

  [[nodiscard]] bool saw_a_break() const { return !caught.empty() || !missed.empty(); }
};
DESCRIBE_FIELDS(Observation, made, selected_time, caught, missed);

struct RunSummary {
  PublicId session = 0;  // The run's latest session.
  VerdictState verdict = VerdictState::passed;
  bool full = false;
  std::uint32_t tests = 0;  // How many tests ran.
  std::uint32_t failed = 0;
  std::uint32_t flaky = 0;
  std::vector<TestNumber> new_failures;  // Sorted.
  Micros time = 0;
  Micros elapsed = 0;  // On the clock, summed over the workers, with our own work. 0 unless `run` started them all.
  // If `is_measured`, this is what the runner took in recent full runs, less `elapsed`. It is then negative for a full
  // run. Otherwise it is an estimate: the expected time of the tests that were left out.
  Micros saved = 0;
  bool is_measured = false;
  Observation observation;
  bool is_undated = false;  // It was imported without a time, so its position only orders it.
};
DESCRIBE_FIELDS(RunSummary, session, verdict, full, tests, failed, flaky, new_failures, time, elapsed, saved,
                is_measured, observation, is_undated);

// The results as parallel columns, each with one entry for each test.
struct RunResults {
  std::vector<TestNumber> tests;
  std::vector<Outcome> outcomes;
  std::vector<Micros> durations;
};
DESCRIBE_FIELDS(RunResults, tests, outcomes, durations);

struct LoggedRun {
  std::int64_t build = 0;  // The build's row in the store.
  Instant position = 0;
  std::string line;
  std::string flavor;
  std::string code;
  RunSummary summary;
  RunResults results;
};

}  // namespace smart_tests
