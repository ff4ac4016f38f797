#include "store/notices.h"

namespace smart_tests {

void save_notice(Store store, RowId session, Instant due_at) {
  store.database.execute(
      "INSERT INTO notices (session_id, workspace_id, due_at, tries_left) VALUES (?, ?, ?, 3) "
      "ON CONFLICT (session_id) DO UPDATE SET due_at = excluded.due_at",
      {session, store.workspace, due_at});
}

std::vector<RowId> workspaces_with_notices(Database& database, Instant now) {
  std::vector<RowId> workspaces;
  database.query("SELECT DISTINCT workspace_id FROM notices WHERE tries_left > 0 AND due_at <= ?", {now},
                 [&](const Row& row) { workspaces.push_back(row.integer(0)); });
  return workspaces;
}

std::vector<RowId> take_notices(Store store, Instant now, Instant retry_at) {
  std::vector<RowId> sessions;
  store.database.query(
      "UPDATE notices SET due_at = ?, tries_left = tries_left - 1 WHERE session_id IN (SELECT session_id FROM notices "
      "WHERE workspace_id = ? AND tries_left > 0 AND due_at <= ? ORDER BY due_at LIMIT 4) RETURNING session_id",
      {retry_at, store.workspace, now}, [&](const Row& row) { sessions.push_back(row.integer(0)); });
  return sessions;
}

void mark_notice_sent(Store store, RowId session) {
  store.database.execute("UPDATE notices SET tries_left = 0 WHERE session_id = ?", {session});
}

void drop_notice(Store store, RowId session) {
  store.database.execute("DELETE FROM notices WHERE session_id = ?", {session});
}

}  // namespace smart_tests
