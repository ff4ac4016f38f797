#pragma once

#include <string>
#include <vector>

#include "verdict/settled_cases.h"
#include "verdict/verdict.h"
#include "verdict/workers.h"

namespace smart_tests {

// The verdict on one suite in one flavor, which `judge` adds up for a build.
struct RunVerdict {
  Verdict verdict;
  std::vector<TestPath> unheard;    // Sorted. Files of a loose list that have no result, and have never had one.
  std::vector<TestPath> excusable;  // Failures that a quarantine would have excused, had there been one.
};

RunVerdict judge_run(const Workers& workers, const SettledCases& cases, Extent extent);

// "unit", or "unit (os=linux)".
std::string run_label(const std::string& suite, const Flavors& flavors);

}  // namespace smart_tests
