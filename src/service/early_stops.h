#pragma once

// Detects a runner that stopped at its first failure, which many reports do not say. A quarantine, or a retry of the
// failed test alone, would then pass a run that tested next to nothing. So a report that ends with a failure is
// compared with the last report that had the same test. It is marked as stopped early if tests that followed that test
// in the earlier report have not run this time.

#include <span>

#include "domain/report.h"
#include "store/catalog.h"
#include "store/sessions.h"

namespace smart_tests {

void mark_early_stops(Store store, const StoredSession& stored, const Catalog& catalog, std::span<Report> reports);

}  // namespace smart_tests
