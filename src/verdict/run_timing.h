#pragma once

// Works out where the time of a run went, from what its reports say of loads and of the clock.

#include "domain/granularity.h"
#include "domain/run.h"
#include "verdict/workers.h"

namespace smart_tests {

// Sets the run's `timing` and `loads`. A load that belongs to one test is added to that test's duration.
void add_timing(const Sessions& sessions, const Granularity& granularity, Run& run);

}  // namespace smart_tests
