#pragma once

// Pages of sessions and builds with their verdicts. Rows that have none yet are judged first, a few at a time, so that
// uploads need not wait for long.

#include <vector>

#include "service/store_service.h"
#include "store/listings.h"

namespace smart_tests {

std::vector<SessionLine> browse_sessions(StoreService& service, const ListFilter& filter);
std::vector<BuildLine> browse_builds(StoreService& service, const ListFilter& filter);

ListStatus list_status_of(const Verdict& verdict);

}  // namespace smart_tests
