#pragma once

// The steps of `run` before the tests start. Trouble in any of them must not keep the tests from running.

#include "execute/test_run.h"

namespace smart_tests {

// Returns false if there is a checkout that Git distrusts or cannot read. The tests must run all the same.
bool open_checkout(Context& context, ScratchFolder& scratch);

// Makes up a name for a build that the user has not named. All workers of one run arrive at the same name.
std::string build_name_for(Context& context, const Build& build);

// Gives the job its `recall` and `remember`.
void keep_notes_in_store(Context& context, TestRun& run);

// Lists the tests. If that fails, as it does when the code does not compile or load, the listing is empty, so the whole
// command runs and shows why. If the driver cannot work the command at all, `driver` is replaced by one that runs the
// command as it is.
Listing listing_of(Driver& driver, Job& job, const RunTemplate& settings);

// Looks up the quarantine, and then calls `run_and_record` or, with a ticket, `serve_queue`.
int run_tests(Context& context, TestRun& run, const std::optional<QueueTicket>& ticket = std::nullopt);

}  // namespace smart_tests
