#pragma once

// Parts of the trends page that the overview shows too.

#include <string>

#include "domain/json.h"
#include "health/trends.h"
#include "server/dashboard/page.h"

namespace smart_tests {

// Those of the visit's suite.
std::optional<Trends> trends_for(Visit& visit, const Period& period);
std::string saving_of(const RunTotals& total);
// Gives null for a history without dates or durations.
Json time_chart(const Trends& trends);

}  // namespace smart_tests
