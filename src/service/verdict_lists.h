#pragma once

// Gives the dashboard its pages of sessions and builds, with their verdicts.

#include <vector>

#include "service/store_service.h"
#include "store/listings.h"

namespace smart_tests {

// Rows that have no verdict yet are judged first, a few in each transaction, so that uploads need not wait for long.
std::vector<SessionLine> browse_sessions(StoreService& service, const ListFilter& filter);
std::vector<BuildLine> browse_builds(StoreService& service, const ListFilter& filter);

}  // namespace smart_tests
