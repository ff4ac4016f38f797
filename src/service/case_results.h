#pragma once

// Finds the results of a few tests or cases within a run, without loading those of the others.

#include <span>
#include <string>
#include <vector>

#include "domain/session_record.h"
#include "store/catalog.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {

// For each catalog number, whether its path is one of `tests`, lies below one, or holds one.
std::vector<bool> numbers_around(const Catalog& catalog, std::span<const TestPath> tests);

// The sessions of `build` that have the suite and flavor of `like`, with only the `wanted` results and no subsets.
std::vector<SessionRecord> results_in_run(Store store, RowId build, const StoredSession& like,
                                          const std::vector<bool>& wanted, Outputs outputs);

// For each test, the session of this session's run in which it did worst. That is `session` if it ran in none.
std::vector<PublicId> sessions_with_results(Store store, PublicId session, std::span<const TestPath> tests);

struct CaseAttempt {
  PublicId session = 0;
  CaseResult result;
};

// Every attempt at the test's cases in this session's run, with its output, oldest first.
std::vector<CaseAttempt> attempts_in_run(Store store, PublicId session, const TestPath& test);

}  // namespace smart_tests
