#pragma once

#include <span>
#include <vector>

#include "health/diagnosis.h"

namespace smart_tests {

// Suites in which a case failed in one job and passed in another of the same build and flavor, with no retry between
// them. Such jobs are mostly the legs of a matrix, whose histories should be kept apart.
std::vector<Finding> diagnose_disagreements(std::span<const SessionRecord> sessions);

}  // namespace smart_tests
