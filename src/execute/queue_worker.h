#pragma once

// The main loop of `run --queue`, which takes batches until none is left.

#include "execute/test_run.h"

namespace smart_tests {

// The run's subset has only the tests that the queue does not know. Returns the exit code, as `run_and_record` does.
int serve_queue(Context& context, TestRun& run, const QueueTicket& ticket);

}  // namespace smart_tests
