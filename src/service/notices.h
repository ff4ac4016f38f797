#pragma once

#include <string>
#include <vector>

#include "service/service.h"
#include "store/sessions.h"

namespace smart_tests {

// A webhook hears once of a session that fails its gate, when its uploads have paused.
void plan_notice(Store store, const StoredSession& stored, const Upload& upload);

struct Notice {
  std::string webhook;
  std::string dashboard_url;
  Session session;
  Verdict verdict;
};

std::vector<RowId> workspaces_with_due_notices(Database& database);
// No other replica gets them for a while. One that is not settled comes again, up to three times.
std::vector<Notice> claim_notices(Store store);
void settle_notice(Store store, PublicId session);

}  // namespace smart_tests
