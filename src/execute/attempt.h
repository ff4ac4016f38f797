#pragma once

// One attempt of `run`: the calls of the runner that it takes to run a set of tests once.

#include "execute/report_loader.h"
#include "execute/test_run.h"

namespace smart_tests {

// Calls the runner for the sorted `tests`, as often as that takes, and reads what it reports. Every call gives at least
// one report, which tells how the call ended. `upload` is the number that identifies and orders the attempt.
std::vector<Report> attempt_tests(const TestRun& run, ReportLoader& loader, Tests tests, std::int64_t upload);

}  // namespace smart_tests
