#include "service/notices.h"

#include <algorithm>

#include "service/ledgers.h"
#include "store/notices.h"
#include "store/reports.h"
#include "store/workspaces.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

constexpr Instant k_pause = 2000;
// When a retry is announced, the notice waits this long, since the retry may pass.
constexpr Instant k_pause_for_a_retry = Instant{30} * 60 * 1000;
constexpr Instant k_pause_after_a_failure = 60'000;

// Whether no later upload can mend the verdict. Missing results may yet come, unless `run` has seen the runner end.
bool is_bad_for_good(const Verdict& verdict, std::span<const Report> reports) {
  const bool ended =
      std::ranges::any_of(reports, [](const Report& report) { return report.origin.ending.has_value(); });
  const bool lost = std::ranges::count(verdict.problems, Problem::Kind::loss, &Problem::kind) > 0;
  return verdict.state() == VerdictState::failed || lost || (ended && !verdict.missing.empty()) ||
         (ended && !verdict.passed() && verdict.counts.cases == 0);
}

}  // namespace

void plan_notice(Store store, const StoredSession& stored, const Upload& upload) {
  if (!store.has_learner || load_workspace_settings(store).webhook.empty()) return;
  save_notice(store, stored.id, now() + (upload.retry_follows ? k_pause_for_a_retry : k_pause));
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
    if (settings.webhook.empty() || !is_bad_for_good(notice.verdict, report_heads_of(store, id))) {
      drop_notice(store, id);
    } else {
      notices.push_back(std::move(notice));
    }
  }
  return notices;
}

void confirm_notice_sent(Store store, PublicId session) {
  mark_notice_sent(store, session_with_id(store, session).value_or(0));
}

}  // namespace smart_tests
