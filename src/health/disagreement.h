#pragma once

// Detects CI jobs that share a flavor although their results differ.

#include <span>
#include <vector>

#include "health/diagnosis.h"

namespace smart_tests {

// Finds the suites in which a case failed in one job and passed in another of the same build and flavor, where neither
// job is a retry of the other. Such jobs are mostly the legs of a matrix, whose histories should be kept apart.
std::vector<Finding> diagnose_disagreements(std::span<const SessionRecord> sessions);

}  // namespace smart_tests
