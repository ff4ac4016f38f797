#pragma once

#include <span>

#include "domain/report.h"
#include "store/catalog.h"
#include "store/sessions.h"

namespace smart_tests {

// Many reports do not say that their runner stopped at the first failure. A quarantine, or a retry of the failed test
// alone, would then pass a run that tested next to nothing. So a report that ends with a failure is held against the
// last one that had the same test. It is marked as stopped early if tests that came after that one then have not run
// now.
void mark_early_stops(Store store, const StoredSession& stored, const Catalog& catalog, std::span<Report> reports);

}  // namespace smart_tests
