#pragma once

#include <span>
#include <vector>

#include "domain/run.h"

namespace smart_tests {

// The runs of one build, by flavor, each with its verdict. `sessions` are those of one suite, oldest first.
std::vector<Run> runs_of(std::span<const SessionRecord> sessions, const Altitude& altitude);

// How the tests of one session did, sorted by path.
std::vector<TestOutcome> outcomes_of(const SessionRecord& record, const Altitude& altitude);

// The same for each single case.
std::vector<TestOutcome> cases_of(const SessionRecord& record);

}  // namespace smart_tests
