#pragma once

// Turns the LCOV coverage of single tests into traces.

#include <span>

#include "checkout/spelling.h"
#include "impact/raw_traces.h"
#include "runners/coverage_names.h"

namespace smart_tests {

struct LcovTraces {
  RawTraces raw;
  // The tests that executed nothing of the repository. Their counters were probably lost, so they get no trace.
  std::vector<TestPath> idle;
};

// Throws Error, with the file and the line, if a file is malformed.
LcovTraces read_lcov_traces(std::span<const std::string> files, Spelling& spelling, CoverageNames& names);

}  // namespace smart_tests
