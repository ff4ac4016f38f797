#pragma once

// The combined results of one build, suite and flavor, in the form that the history learns from.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/granularity.h"
#include "domain/path_index.h"
#include "domain/report.h"
#include "domain/session_record.h"

namespace smart_tests {

// From best to worst: a test takes the worst outcome of its cases.
enum class Outcome : std::uint8_t { skipped, passed, flaky, failed };

using CaseId = std::uint64_t;  // From CaseResult::id.

enum class VerdictState : std::uint8_t { passed, failed, incomplete };

struct TestOutcome {
  TestPath path;
  TestPath source;  // The file that defines it, where the path names none.
  Outcome outcome = Outcome::skipped;
  bool excused = false;  // It failed, but only in cases that are in quarantine.
  std::optional<Micros> duration;
  Rare<std::vector<CaseId>> failed_cases;
  Rare<Tags> tags;
};

// Where the time of a run went. Each figure is the sum over its workers, and leaves out the retries of `run`.
struct RunTiming {
  // These three cover only the reports whose time on the clock is known.
  Micros work = 0;  // The durations of their cases and loads.
  Micros busy = 0;  // The time on the clock in which that work was done.
  std::size_t cases = 0;
  bool is_traced = false;  // These two are set if they are in any report's Origin.
  bool is_slowed = false;
  // The others are 0 unless `run` started every worker.
  std::size_t workers = 0;
  Micros elapsed = 0;          // With our own work.
  Micros runner_elapsed = 0;   // Without it, and with one start of each worker's runner.
  Micros between_batches = 0;  // The part of `elapsed` that the workers of a queue spent on further starts and waits.
  bool ran_once = false;       // No case ran twice, as it does in a job that CI has run again.
};

// What the sessions of one build, suite and flavor did together, rolled up to a granularity. verdict/runs.h makes it. A
// run does not depend on the order of the reports, or on how the results were divided among them.
struct Run {
  std::string flavor;
  Change change;
  std::vector<TestOutcome> tests;    // Sorted by path.
  std::vector<CaseId> passed_cases;  // Sorted.
  std::vector<Subset> subsets;       // Only the subsets that were handed to a runner.
  bool whole_suite = false;
  // `verdict`, `complete` and `never_reported` come from the verdict on the sessions that have reported.
  VerdictState verdict = VerdictState::passed;
  bool complete = true;                  // All that was selected has a result, whether good or bad.
  std::vector<TestPath> never_reported;  // Sorted. Files of a loose list that were run, and have never had a result.
  bool left_out = false;                 // A candidate was not selected, and did not run.
  CaseCounts cases;                      // Each case is counted once, by its final outcome.
  // Sorted. The loads that several tests share. Any other is a part of its test's duration.
  std::vector<LoadTime> loads;
  RunTiming timing;
  PathIndex index;  // The position of each path in `tests`.

  // Null if the run has no result of that test.
  [[nodiscard]] const TestOutcome* find(const TestPath& path) const {
    const auto position = index.find(path);
    return position ? &tests[*position] : nullptr;
  }
};

}  // namespace smart_tests
