#pragma once

// Stores triggers with their jobs, and which agents are connected.

#include <optional>
#include <string_view>
#include <vector>

#include "domain/trigger.h"
#include "store/store.h"

namespace smart_tests {

void save_trigger(Store store, const Trigger& trigger);
std::optional<Trigger> find_trigger(Store store, PublicId id);
// The triggers that have a queued or running job, oldest first.
std::vector<Trigger> open_triggers(Store store);

// Records that the agent is connected until `until`, for the suites of this call only.
void save_agent(Store store, const AgentCall& call, Instant until, Instant now);
bool has_agent(Store store, std::string_view suite, Instant now);

}  // namespace smart_tests
