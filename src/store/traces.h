#pragma once

// Stores the traces that sessions have recorded. A row belongs to its session, and is pruned with it.

#include <span>
#include <string>
#include <vector>

#include "domain/session_record.h"
#include "store/sessions.h"

namespace smart_tests {

// The traces that all workers have recorded of one version of the code, on one line.
struct TraceSet {
  std::string line;
  std::string code;
  Instant time = 0;
  std::size_t tests = 0;
};

// Saving the same traces for a session again changes nothing.
void save_traces(Store store, const StoredSession& stored, const PackedTraces& traces);
std::vector<PackedTraces> traces_of_session(Store store, RowId session);

// These three are for the suite and flavors of `like`. The sets come newest first.
std::vector<TraceSet> trace_sets(Store store, const StoredSession& like);
// Each part comes with the session that has recorded it.
std::vector<std::pair<RowId, PackedTraces>> parts_of(Store store, const StoredSession& like, const TraceSet& set);
void delete_trace_set(Store store, const StoredSession& like, const TraceSet& set);

}  // namespace smart_tests
