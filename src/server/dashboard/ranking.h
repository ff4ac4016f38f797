#pragma once

// The part of a session's page that shows its selection, and the ranking that it was cut from.

#include "server/dashboard/page.h"

namespace smart_tests {

// The report must have a subset.
Json selection_of(Visit& visit, const SessionReport& report);

}  // namespace smart_tests
