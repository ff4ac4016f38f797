#pragma once

// The main loop of `run`, which starts once the tests are chosen: attempts, retries, recording and the verdict.

#include "execute/context.h"
#include "runners/driver.h"

namespace smart_tests {

struct TestRun {
  const Driver& driver;
  Job& job;
  CiJob ci_job;
  SessionName session;  // Its id is 0 if there is nowhere to record.
  std::string suite;
  std::vector<TestPath> candidates;  // Sorted.
  std::optional<Subset> subset;      // None if the tests could not be listed, and then the command runs as it is.
  std::int64_t retries = 0;
  std::int64_t repeats = 1;
  std::string where_to_look;  // The page or the command that shows the session.
  Micros expected_saving = 0;
  bool is_tracing_costly = false;
  Micros untraced_time = 0;  // What the runner would take for these tests without a tracer, or 0 if that is not known.
  Micros started_at = 0;     // When the command started, by `stopwatch`.
  std::int64_t batch = 0;    // As in Origin.
};

// Runs the tests, retries or repeats them as asked, and records every attempt. Returns 0 if the verdict is "passed".
// Otherwise it returns the runner's exit code, or 1 if the runner claims success.
int run_and_record(Context& context, const TestRun& run);

class Attempts;
// The end of that: it tells the verdict, and gives the exit code.
int conclude_run(const TestRun& run, const Attempts& attempts, const Verdict& verdict);

}  // namespace smart_tests
