#pragma once

// Implements `prune`, which drops the details of the builds before `time`. What was learned from them stays, and later
// builds are learned on top of it.

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

PruneCounts prune_before(Store store, Instant time, bool dry_run);

}  // namespace smart_tests
