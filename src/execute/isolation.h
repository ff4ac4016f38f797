#pragma once

// Keeps the failure of a quarantined test from hiding another cause of the runner's exit code.

#include "runners/driver.h"

namespace smart_tests {

// Returns those of the sorted `tests` that are to run in a call of their own. A test that depends on others, or that
// others depend on, stays with them.
std::vector<TestPath> tests_to_set_apart(const Driver& driver, const Job& job, Tests tests,
                                         std::span<const Dependency> dependencies);

// Call this when the runner has exited with `exit_code` and all its failed tests are in quarantine. Returns a reason to
// think that something else went wrong too, or "". `is_apart` says that the call ran only the quarantined tests.
std::string doubt_about(const Driver& driver, Job& job, int exit_code, bool is_apart);

}  // namespace smart_tests
