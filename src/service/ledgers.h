#pragma once

// Gathers what the store holds of a session, a run or a build into a ledger, and has verdict/ judge it.

#include "service/calls/health.h"
#include "store/sessions.h"

namespace smart_tests {

Verdict verdict_on_session(Store store, const SessionRecord& record);

// Judges all sessions of this session's build that have the same suite and flavor.
Verdict verdict_on_run(Store store, const StoredSession& stored);

// Judges one stored build, together with any others that its pipeline recorded under the same name.
Verdict verdict_on_build(Store store, RowId build);

Verdict gate_verdict(Store store, const GateQuestion& question);

}  // namespace smart_tests
