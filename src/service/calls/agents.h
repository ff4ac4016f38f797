#pragma once

// The calls with which `smart-tests agent` takes triggered jobs and reports on them.

#include <optional>

#include "domain/trigger.h"
#include "service/calls/call.h"

namespace smart_tests {

struct AgentCalls {
  ServiceCall<std::optional<AgentJob>(const AgentCall&)> take_job{"take-job", Scope::write};
  // Returns false if the job is no longer this agent's.
  ServiceCall<bool(const JobReport&)> report_job{"report-job", Scope::write};
};
DESCRIBE_FIELDS(AgentCalls, take_job, report_job);

}  // namespace smart_tests
