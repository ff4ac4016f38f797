#pragma once

// Workers agree on their bins because they cut one frozen plan. Their own lists of tests may still differ from it: an
// id may hold a random value, or a test may exist on one machine only.

#include <span>

#include "select/answer.h"

namespace smart_tests {

// Whether a worker's list is of the same tests as the plan, give or take some.
bool is_much_the_same(const Plan& plan, std::span<const TestPath> listed);

// Gives the answer a plan of its own, if `listed` differs from its plan, and says whether it did. The worker gets every
// test that the plan does not know, since no other worker may have it, and none that it does not list itself.
// `listed` is sorted.
bool fit_to_list(SubsetAnswer& answer, std::span<const TestPath> listed, std::span<const Dependency> dependencies);

}  // namespace smart_tests
