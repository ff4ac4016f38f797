#pragma once

// The rows of a table of quarantines, which a test's page shows too.

#include <span>

#include "domain/json.h"
#include "domain/mark.h"
#include "server/http.h"

namespace smart_tests {

// The values for _quarantines.html, and for any other form on the page that changes a quarantine.
Json quarantine_values(const Request& request, std::span<const Mark> marks);

}  // namespace smart_tests
