#pragma once

// Decides which sessions a workspace's webhook hears of. It hears once of a session that fails its gate, when the
// session's uploads have paused.

#include <string>
#include <vector>

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// Schedules a check of the session after an upload, if this is a server and the workspace has a webhook.
void plan_notice(Store store, const StoredSession& stored, const Upload& upload);

struct Notice {
  std::string webhook;
  std::string dashboard_url;
  Session session;
  Verdict verdict;
};

std::vector<RowId> workspaces_with_due_notices(Database& database);
// Takes the notices that are due, and keeps other replicas from getting them for a while. A notice that is not settled
// comes due again, for up to three tries.
std::vector<Notice> claim_notices(Store store);
void confirm_notice_sent(Store store, PublicId session);

}  // namespace smart_tests
