#pragma once

// What a server's learner does: it brings a workspace's histories up to date in short steps, each with a transaction of
// its own, so that requests get the workspace's lock in between.

#include <vector>

#include "service/history_behind.h"
#include "service/store_service.h"

namespace smart_tests {

enum class Learned : std::uint8_t {
  nothing,  // Every history was up to date.
  some,
  a_history,  // The step has brought one history up to date.
};

// Learns a few builds, and fits new trees if they are due. A suite that cannot be learned holds up no other: its error
// is thrown only when there is nothing else to learn.
Learned learn_a_step(StoreService& service);

// Makes the learner aware of the history that a request lacks. If the request was the first to use that granularity,
// the rollback has removed it from the store.
void ask_to_learn(StoreService& service, const HistoryBehind& behind);

std::vector<RowId> all_workspaces(Database& database);

}  // namespace smart_tests
