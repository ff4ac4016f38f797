#pragma once

// Makes the `pre` and `post` scripts of a package script run once, as they do without us, although we call the command
// several times. The pre scripts run before the listing, and the post scripts after the last call if that has passed.
// script_shell.sh in this folder does the work, as the package manager's `script-shell`.

#include "runners/driver.h"

namespace smart_tests {

// Sets `job.variables` if the command has such scripts. Throws UnsupportedCommand if the user has set a script shell.
// Returns whether a post script checks coverage, in which case all tests have to run.
[[nodiscard]] bool control_script_hooks(Job& job);

// Tells the script shell that this call lists the tests, and then waits to run them.
void mark_waiting_call(const Job& job, Call& call);

// Tells the script shell which of these calls the post scripts follow.
void mark_last_call(const Job& job, const TestsToRun& tests_to_run, std::vector<Call>& calls);

// The first post script that the package manager would run after the tests, or "".
std::string post_script_of(const Job& job);

}  // namespace smart_tests
