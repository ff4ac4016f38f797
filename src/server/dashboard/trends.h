#pragma once

// Parts of the trends page that the overview shows too.

#include <string>

#include "domain/json.h"
#include "health/trends.h"

namespace smart_tests {

std::string saving_of(const RunTotals& total);
// Gives null for a history without dates or durations.
Json time_chart(const Trends& trends);

}  // namespace smart_tests
