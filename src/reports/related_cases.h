#pragma once

// Corrects the status or cause of a case from the other cases of the same report.

#include "domain/report.h"

namespace smart_tests {

// Marks as retried each failure that a later case of the same name follows. Use it only if the user says that such
// cases are attempts of one test, as gotestsum and Gradle's retry plugin write them.
void mark_namesakes_as_retries(Report& report);

// If a test was skipped because its prerequisite chose to skip itself, nothing has gone wrong. This makes it an
// ordinary skip, which the verdict accepts as a result.
void accept_skips_after_skips(Report& report);

}  // namespace smart_tests
