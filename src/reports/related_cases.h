#pragma once

// What the cases of one report say about each other.

#include "domain/report.h"

namespace smart_tests {

// For a report in which the user says that cases of one name are attempts of one test, as gotestsum and Gradle's retry
// plugin write them. Each failure that a later attempt follows is marked as retried.
void mark_namesakes_as_retries(Report& report);

// A test that was skipped for want of one which had chosen to be skipped has not been kept from running by anything.
void accept_skips_after_skips(Report& report);

}  // namespace smart_tests
