#pragma once

// Keeps the failures of quarantined tests from masking anything else.

#include "drivers/driver.h"

namespace smart_tests {

// Those of the sorted `tests` that are to run in a call of their own. A test that shares a dependency with others
// stays with them.
std::vector<TestPath> tests_to_set_apart(const Driver& driver, const Job& job, Tests tests,
                                         std::span<const Dependency> dependencies);

// For a call that exited with `exit_code` after only quarantined failures: why these may not be all that went wrong,
// or "". `is_apart` if the call was theirs alone.
std::string doubt_about(const Driver& driver, Job& job, int exit_code, bool is_apart);

}  // namespace smart_tests
