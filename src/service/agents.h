#pragma once

// Hands the jobs of triggers to agents, and records what the agents report.

#include <optional>

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// Gives the agent a job, if one is waiting. A job is leased to one agent at a time, and goes to the next agent when the
// lease runs out.
std::optional<AgentJob> lease_job(Store store, const AgentCall& call);
// Records an agent's report on its job. Returns false if the job is no longer this agent's.
bool record_job_report(Store store, const JobReport& report);

}  // namespace smart_tests
