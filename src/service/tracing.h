#pragma once

// Keeps the latest traces of each suite, and finds those that suit a session best.

#include <optional>

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// Also deletes the traces that these have made useless. Throws Error if they are damaged.
void keep_traces(Store store, const StoredSession& stored, PackedTraces traces);

std::optional<PackedTraces> best_traces(Store store, const SessionName& session);

}  // namespace smart_tests
