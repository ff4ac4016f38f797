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

// A build's sessions as they were judged.
struct JudgedBuild {
  Build build;
  std::vector<StoredSession> sessions;  // Oldest first.
  std::vector<SessionRecord> records;   // One for each session, with the output of its failures.
  Verdict verdict;
};

// As `gate --build` judges. If the name has been given to other code since, `row` can pick the earlier build.
JudgedBuild judge_build(Store store, const GateQuestion& question, std::optional<RowId> row = std::nullopt);

Verdict gate_verdict(Store store, const GateQuestion& question);

}  // namespace smart_tests
