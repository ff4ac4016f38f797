#pragma once

// The exception with which a request on a server asks for the learner.

#include <utility>

#include "base/error.h"
#include "store/checkpoints.h"

namespace smart_tests {

// A request needs a history with more left to learn than it may learn itself. The server rolls it back, and runs it
// again when the learner has caught up.
class HistoryBehind : public StoreError {
 public:
  HistoryBehind(RowId workspace_id, RowId suite_id, Granularity wanted)
      : StoreError("the server is still learning from earlier builds"),
        workspace(workspace_id),
        suite(suite_id),
        granularity(std::move(wanted)) {}

  RowId workspace;
  RowId suite;
  Granularity granularity;
};

}  // namespace smart_tests
