#pragma once

// The rows of the list of sessions, which the overview shows too.

#include <span>

#include "domain/json.h"
#include "store/listings.h"

namespace smart_tests {

Json session_rows(std::span<const SessionLine> sessions);

}  // namespace smart_tests
