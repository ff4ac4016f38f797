#pragma once

#include "cli/context.h"
#include "drivers/driver.h"

namespace smart_tests {

struct TestRun {
  const Driver& driver;
  Job& job;
  SessionName session;  // Its id is 0 if there is nowhere to record.
  std::string suite;
  std::vector<TestPath> candidates;  // Sorted, as are the next two.
  std::vector<TestPath> tests;       // With no candidates either, the command runs as it is.
  std::vector<TestPath> known;       // Those of them that have had results.
  std::int64_t retries = 0;
  std::int64_t repeats = 1;
};

// Runs the tests, reruns those that fail, and records every attempt. Gives the exit code.
int run_and_record(Context& context, const TestRun& run);

}  // namespace smart_tests
