#pragma once

#include <optional>

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// Each job is with one agent at a time. One whose lease has run out is given to the next.
std::optional<AgentJob> lease_job(Store store, const AgentCall& call);
// False if the job is no longer this agent's.
bool note_job(Store store, const JobReport& report);

}  // namespace smart_tests
