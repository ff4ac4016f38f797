#pragma once

// Implements the calls that report on one session, and that name its tests which are worth running again.

#include <vector>

#include "service/calls/health.h"
#include "store/store.h"

namespace smart_tests {

SessionReport report_on(Store store, PublicId session);
std::vector<FlakeSuspect> find_flake_suspects(Store store, PublicId session, Thoroughness thoroughness);

}  // namespace smart_tests
