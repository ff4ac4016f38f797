#pragma once

// Orders tests so that a failure shows as early as it can, for `run --fail-fast`.

#include <span>
#include <vector>

#include "domain/plan.h"

namespace smart_tests {

// Orders the sorted `tests` by file, class or package, since tests may rely on their order within one. A file comes
// early if it has a good chance of failing for its time. Files with tests that depend on each other stay together, in
// the order of their names.
std::vector<TestPath> likeliest_first(const Plan& plan, std::span<const TestPath> tests);

// The tests that are worth a call of their own before the others, sorted. It gives none if the runner's second start
// would cost more than an early failure is likely to save.
std::vector<TestPath> likeliest_part(const Plan& plan, std::span<const TestPath> tests);

}  // namespace smart_tests
