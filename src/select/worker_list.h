#pragma once

// Adapts a shared plan to the list of tests that one worker really has.

// Workers agree on their bins because they cut one frozen plan. Their own lists of tests may still differ from it: an
// id may hold a random value, or a test may exist on one machine only.

#include <span>

#include "select/answer.h"

namespace smart_tests {

// Whether the worker's list and the plan share at least half of their tests, going by the stable parts of their names.
bool mostly_matches_plan(const Plan& plan, std::span<const TestPath> listed);

// If the sorted `listed` differs from the answer's plan, gives the answer an adapted copy of the plan and returns true.
// The worker is handed every test that the plan does not know, since no other worker may have it. It is handed no test
// that it does not list itself.
bool fit_to_list(SubsetAnswer& answer, std::span<const TestPath> listed, std::span<const Dependency> dependencies);

}  // namespace smart_tests
