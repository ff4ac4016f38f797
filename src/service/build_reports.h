#pragma once

// Implements the call that reports on all the suites, jobs and bins of a build.

#include <optional>

#include "service/calls/health.h"
#include "store/store.h"

namespace smart_tests {

// `row` is as for `judge_build`.
BuildReport report_on_build(Store store, const GateQuestion& question, std::optional<RowId> row = std::nullopt);

}  // namespace smart_tests
