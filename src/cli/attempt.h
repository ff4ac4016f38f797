#pragma once

#include "cli/report_loader.h"
#include "cli/test_run.h"

namespace smart_tests {

// Calls the runner for the sorted `tests`, as often as that takes, and reads what it reports. Every call gives at least
// one report, which tells how it ended. `upload` numbers the attempt.
std::vector<Report> attempt_tests(const TestRun& run, ReportLoader& loader, Tests tests, std::int64_t upload);

}  // namespace smart_tests
