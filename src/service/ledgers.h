#pragma once

// Gathers what the store holds of a session or a build, and has it judged.

#include "service/health_questions.h"
#include "store/sessions.h"

namespace smart_tests {

Verdict verdict_on_session(Store store, const SessionRecord& record);

// On the sessions of its build that have its suite and flavor.
Verdict verdict_on_run(Store store, const StoredSession& stored);

// On one build of the store, with any others that its pipeline recorded under the same name.
Verdict verdict_on_build(Store store, RowId build);

Verdict gate_verdict(Store store, const GateQuestion& question);

}  // namespace smart_tests
