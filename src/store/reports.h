#pragma once

#include <cstdint>
#include <vector>

#include "domain/report.h"
#include "store/catalog.h"

namespace smart_tests {

enum class Outputs : std::uint8_t { omit, of_failures, load };

// False, and nothing changes, if the session already has a report with this digest.
bool save_report(Store store, RowId session, const Report& report, Catalog& catalog);

// In the order of their digests, which is the same in every copy of the store. `only` picks cases by their paths'
// numbers.
std::vector<Report> reports_of(Store store, RowId session, const Catalog& catalog, Outputs outputs,
                               const std::vector<bool>* only = nullptr);

// Only their names, digests, times and origins, in the order in which they were saved.
std::vector<Report> report_heads_of(Store store, RowId session);

bool has_reports(Store store, RowId session);

// The latest sessions of a suite that have a report with a group, newest first.
std::vector<RowId> sessions_with_groups(Store store, RowId suite);

// 0 if the suite has none.
RowId latest_report_id(Store store, RowId suite);

}  // namespace smart_tests
