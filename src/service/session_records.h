#pragma once

// Loads a session together with its subsets and reports.

#include "domain/session_record.h"
#include "store/reports.h"
#include "store/sessions.h"
#include "store/subsets.h"

namespace smart_tests {

// Sessions that are loaded with the same cache share their plans.
SessionRecord record_of(Store store, const StoredSession& stored, Outputs outputs, PlanCache& plans);
SessionRecord record_of(Store store, const StoredSession& stored, Outputs outputs);

// Results from history files and store format 1 do not say whether they were in quarantine, so the marks must tell.
void add_past_quarantine(Store store, SessionRecord& record);

}  // namespace smart_tests
