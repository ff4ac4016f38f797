#pragma once

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// Drops the detail of the builds before then. What was learned from them stays, and is learned on from.
PruneCounts prune_before(Store store, Instant time, bool dry_run);

}  // namespace smart_tests
