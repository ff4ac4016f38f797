#pragma once

// Implements the calls that list tests by their health, a test's results, and a suite's trends.

#include <optional>
#include <string>
#include <vector>

#include "service/calls/health.h"
#include "store/store.h"

namespace smart_tests {

// These throw NotFound if they are given a suite that the store does not have.
HealthList list_health(Store store, const HealthQuestion& question);
ResultList list_results(Store store, const ResultQuestion& question);
SessionStats total_session_time(Store store, const StatsQuestion& question);
std::vector<Trends> list_trends(Store store, const std::optional<std::string>& suite, const Period& period);

// Gives nothing for a suite without results. It leaves out `ObservedFailure::missed_in`, which takes long to look up.
std::optional<Trends> trends_of(Store store, const std::string& suite, const Period& period);

}  // namespace smart_tests
