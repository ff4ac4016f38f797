#pragma once

// The verdict on one run, which is one suite in one flavor. `judge` adds these up for a build.

#include <string>
#include <vector>

#include "verdict/settled_cases.h"
#include "verdict/verdict.h"
#include "verdict/workers.h"

namespace smart_tests {

struct RunVerdict {
  Verdict verdict;
  std::vector<TestPath> never_reported;  // Sorted. Files of a loose list that have no result, and have never had one.
  std::vector<TestPath> excusable;       // Failures that a quarantine would have excused, had there been one.
};

RunVerdict judge_run(const Workers& workers, const SettledCases& cases, LedgerScope extent);

// "unit", or "unit (os=linux)".
std::string run_label(const std::string& suite, const Flavors& flavors);

}  // namespace smart_tests
