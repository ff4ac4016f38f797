#pragma once

#include "domain/session_record.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {

// A session with its subsets and reports.
SessionRecord record_of(Store store, const StoredSession& stored, Outputs outputs);

}  // namespace smart_tests
