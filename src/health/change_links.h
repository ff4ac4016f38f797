#pragma once

// Says what leads from a test to a change: what it executed, what its file imports, and weaker signs.

#include <string>
#include <vector>

#include "domain/change.h"
#include "domain/plan.h"

namespace smart_tests {

// Gives null if the change has no evidence of its own for this test.
const TestEvidence* evidence_of(const TestPath& test, const Change& change);

// A phrase for each link, the strongest kind first. The change must have its scores.
std::vector<std::string> links_to_change(const RankedTest& test, const Change& change);

}  // namespace smart_tests
