#pragma once

// Names the part of a run that one job did, for reports and pages.

#include <string>

#include "domain/plan.h"
#include "domain/session.h"

namespace smart_tests {

// Such as "test, bin 2/4". `subset` may be null. `number` counts the run's sessions from 1, and names a job
// that nothing else tells from the others.
std::string job_name(const Session& session, const Subset* subset, std::size_t number);

}  // namespace smart_tests
