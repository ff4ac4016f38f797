#pragma once

// Parts of the session and build lists that other pages show too.

#include <span>

#include "domain/json.h"
#include "store/listings.h"

namespace smart_tests {

Json badge_of(ListStatus status);
Json session_rows(std::span<const SessionLine> sessions);

}  // namespace smart_tests
