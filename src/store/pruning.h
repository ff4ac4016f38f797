#pragma once

// Deletes old data from the store. service/pruning.h first saves what was learned from it.

#include <span>
#include <vector>

#include "base/time.h"
#include "store/store.h"

namespace smart_tests {

// The builds from before `time` that have no session from that time or later.
std::vector<RowId> builds_before(Store store, Instant time);

// Deletes the builds with everything that they hold. A build that has an alias keeps its own row.
void delete_builds(Store store, std::span<const RowId> builds);

// Deletes the commits and triggers from before `time`, and the old rankings that no subset uses any more.
void delete_leftovers(Store store, Instant time);

// Whether this session was pruned. The history has already learned from it, so it must not be imported again.
bool was_pruned(Store store, std::string_view session_uid);

}  // namespace smart_tests
