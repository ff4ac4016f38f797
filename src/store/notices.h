#pragma once

// The queue of sessions that may need a webhook notice. service/notices.h decides what is sent.

#include <vector>

#include "base/time.h"
#include "store/store.h"

namespace smart_tests {

// Queues a notice for the session, or moves its due time. A notice that has been sent is not sent again.
void save_notice(Store store, RowId session, Instant due_at);
std::vector<RowId> workspaces_with_notices(Database& database, Instant now);
// Returns the sessions of a few notices that are due, and makes those notices due again at `retry_at`.
std::vector<RowId> take_notices(Store store, Instant now, Instant retry_at);
void mark_notice_sent(Store store, RowId session);
void drop_notice(Store store, RowId session);

}  // namespace smart_tests
