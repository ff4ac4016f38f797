#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "domain/trigger.h"
#include "store/store.h"

namespace smart_tests {

void save_trigger(Store store, const Trigger& trigger);
std::optional<Trigger> find_trigger(Store store, PublicId id);
// Those with a job that is queued or running, oldest first.
std::vector<Trigger> open_triggers(Store store);

// The agent counts as connected, for these suites only, until then.
void save_agent(Store store, const AgentCall& call, Instant until, Instant now);
bool has_agent(Store store, std::string_view suite, Instant now);

}  // namespace smart_tests
