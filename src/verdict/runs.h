#pragma once

// Turns session records into runs: it settles retries, judges the results, and rolls cases up to selectable tests.

#include <span>
#include <vector>

#include "domain/run.h"

namespace smart_tests {

// The runs of one build, by flavor, each with its verdict. `sessions` are those of one suite, oldest first.
std::vector<Run> runs_of(std::span<const SessionRecord> sessions, const Granularity& granularity);

// How the tests of one session did, sorted by path.
std::vector<TestOutcome> outcomes_of(const SessionRecord& record, const Granularity& granularity);

// The granularity at which nothing is rolled up.
inline Granularity each_case() {
  constexpr std::size_t k_deeper_than_any_path = 1000;
  return {.depth = k_deeper_than_any_path};
}

// Like `outcomes_of`, but for each single case.
std::vector<TestOutcome> cases_of(const SessionRecord& record);

}  // namespace smart_tests
