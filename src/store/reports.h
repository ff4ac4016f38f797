#pragma once

// Stores the test reports of sessions: each case's result, and apart from it the captured output.

#include <cstdint>
#include <vector>

#include "domain/report.h"
#include "store/catalog.h"

namespace smart_tests {

enum class Outputs : std::uint8_t { omit, of_failures, load };

// Call this before saving the reports. It spares the catalog from loading the tests that they do not name.
void number_tests_of(std::span<const Report> reports, Catalog& catalog);

// Returns false, and changes nothing, if the session already has a report with this digest.
bool save_report(Store store, RowId session, const Report& report, Catalog& catalog);

// The reports come in the order of their digests, which is the same in every copy of the store. If `only` is given, it
// says for each catalog number whether to load the cases with that path.
std::vector<Report> reports_of(Store store, RowId session, const Catalog& catalog, Outputs outputs,
                               const std::vector<bool>* only = nullptr);

// Loads only the reports' names, digests, times and origins, in the order in which they were saved.
std::vector<Report> report_heads_of(Store store, RowId session);
std::optional<Report> report_head_with_digest(Store store, RowId session, const std::string& digest);
// The origin of the report that this job has saved last.
std::optional<Origin> latest_origin(Store store, RowId session, const CiJob& job);

bool has_reports(Store store, RowId session);

// The latest sessions of a suite that have a report with a group, newest first.
std::vector<RowId> sessions_with_groups(Store store, RowId suite);

// Returns 0 if the suite has no report.
RowId latest_report_id(Store store, RowId suite);

}  // namespace smart_tests
