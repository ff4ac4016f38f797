#include "service/notices.h"

#include <algorithm>

#include "service/session_reports.h"
#include "store/notices.h"
#include "store/workspaces.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr Instant k_pause = 2000;
// A retry may follow, and pass.
constexpr Instant k_pause_for_a_retry = Instant{30} * 60 * 1000;
constexpr Instant k_pause_after_a_failure = 60'000;

}  // namespace

void plan_notice(Store store, const StoredSession& stored, const Upload& upload) {
  if (!store.has_learner || load_workspace_settings(store).webhook.empty()) return;
  const bool failed = std::ranges::any_of(upload.reports, [](const Report& report) {
    return !report.error.empty() ||
           std::ranges::find(report.cases, Status::failed, &CaseResult::status) != report.cases.end();
  });
  save_notice(store, stored.id, now() + (upload.retry_follows ? k_pause_for_a_retry : k_pause), !failed);
}

std::vector<RowId> workspaces_with_due_notices(Database& database) {
  std::vector<RowId> workspaces;
  database.transact(Access::read, 0, [&] { workspaces = workspaces_with_notices(database, now()); });
  return workspaces;
}

std::vector<Notice> claim_notices(Store store) {
  const WorkspaceSettings settings = load_workspace_settings(store);
  std::vector<Notice> notices;
  for (const RowId id : take_notices(store, now(), now() + k_pause_after_a_failure)) {
    Notice notice{.webhook = settings.webhook,
                  .dashboard_url = settings.dashboard_url,
                  .session = load_session(store, id).session};
    notice.verdict = gate_verdict(store, {.session = notice.session.id});
    // Missing tests may yet come.
    if (settings.webhook.empty() || (notice.verdict.actionable() == 0 && notice.verdict.problems.empty())) {
      drop_notice(store, id);
    } else {
      notices.push_back(std::move(notice));
    }
  }
  return notices;
}

void settle_notice(Store store, PublicId session) {
  mark_notice_sent(store, session_with_id(store, session).value_or(0));
}

}  // namespace smart_tests
