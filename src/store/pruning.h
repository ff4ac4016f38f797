#pragma once

#include <span>
#include <vector>

#include "base/time.h"
#include "store/store.h"

namespace smart_tests {

// The builds from before then, none of whose sessions is newer.
std::vector<RowId> builds_before(Store store, Instant time);

// With all that they hold. A build that has an alias keeps its own row.
void delete_builds(Store store, std::span<const RowId> builds);

// Commits and triggers from before then, and the rankings that no subset uses any more.
void delete_leftovers(Store store, Instant time);

// What it taught is in the model, so it must not be imported again.
bool was_pruned(Store store, std::string_view session_uid);

}  // namespace smart_tests
