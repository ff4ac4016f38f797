#pragma once

// Keeps tests together with the tests that they need, where the runner declares such dependencies.

#include <utility>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

// The dependencies whose two tests are both in the plan, sorted. Each pair is the rank of a test and the rank of the
// test that it needs.
std::vector<std::pair<Rank, Rank>> dependency_ranks(const Plan& plan);

// Adds to the sorted `ranks` all the tests that they need, directly or not. The result is sorted.
Ranks with_prerequisites(const Plan& plan, Ranks ranks);

}  // namespace smart_tests
