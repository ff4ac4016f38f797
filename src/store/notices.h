#pragma once

#include <vector>

#include "base/time.h"
#include "store/store.h"

namespace smart_tests {

// Unless it has been sent.
void save_notice(Store store, RowId session, Instant due_at);
std::vector<RowId> workspaces_with_notices(Database& database, Instant now);
// Gives their sessions, and makes them due again at `retry_at`.
std::vector<RowId> take_notices(Store store, Instant now, Instant retry_at);
void mark_notice_sent(Store store, RowId session);
void drop_notice(Store store, RowId session);

}  // namespace smart_tests
