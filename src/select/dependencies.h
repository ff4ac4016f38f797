#pragma once

#include <utility>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

// The plan's dependencies among its own tests, each as the rank of a test and that of the one it needs.
std::vector<std::pair<Rank, Rank>> dependency_ranks(const Plan& plan);

// The sorted `ranks`, and all that they need, directly or not. Sorted.
Ranks with_prerequisites(const Plan& plan, Ranks ranks);

}  // namespace smart_tests
