#include "store/pruning.h"

#include "domain/commit.h"
#include "store/stored_json.h"

namespace smart_tests {

std::vector<RowId> builds_before(Store store, Instant time) {
  std::vector<RowId> builds;
  store.database.query(
      "SELECT id FROM builds WHERE workspace_id = ? AND position < ? AND NOT EXISTS (SELECT 1 FROM sessions WHERE "
      "build_id = builds.id AND started_at >= ?) ORDER BY position",
      {store.workspace, time, time}, [&](const Row& row) { builds.push_back(row.integer(0)); });
  return builds;
}

void delete_builds(Store store, std::span<const RowId> builds) {
  Database& database = store.database;

  for (const RowId build : builds) {
    database.execute(
        "DELETE FROM outputs WHERE report_id IN (SELECT reports.id FROM sessions JOIN reports ON session_id = "
        "sessions.id WHERE build_id = ?)",
        {build});
    database.execute("DELETE FROM reports WHERE session_id IN (SELECT id FROM sessions WHERE build_id = ?)", {build});
    database.execute("DELETE FROM attachments WHERE session_id IN (SELECT id FROM sessions WHERE build_id = ?)",
                     {build});
    database.execute("DELETE FROM subsets WHERE session_id IN (SELECT id FROM sessions WHERE build_id = ?)", {build});
    database.execute(
        "INSERT INTO pruned_sessions (workspace_id, uid) SELECT workspace_id, uid FROM sessions WHERE build_id = ? ON "
        "CONFLICT DO NOTHING",
        {build});
    database.execute("DELETE FROM sessions WHERE build_id = ?", {build});
    database.execute("DELETE FROM queues WHERE build_id = ?", {build});
    database.execute("DELETE FROM runs WHERE build_id = ?", {build});
    database.execute(
        "DELETE FROM builds WHERE id = ? AND NOT EXISTS (SELECT 1 FROM aliases WHERE build_id = builds.id)", {build});
  }
}

void delete_leftovers(Store store, Instant time) {
  Database& database = store.database;
  // A recent plan stays even if no subset uses it, since workers may still need the ranking that a steered plan came
  // from.
  database.execute(
      "DELETE FROM plans WHERE made_at < ? AND suite_id IN (SELECT id FROM suites WHERE workspace_id = ?) AND NOT "
      "EXISTS (SELECT 1 FROM subsets WHERE plan_id = plans.id)",
      {time, store.workspace});
  database.execute(
      "DELETE FROM evidence WHERE suite_id IN (SELECT id FROM suites WHERE workspace_id = ?) AND uid NOT IN "
      "(SELECT evidence_uid FROM plans)",
      {store.workspace});
  database.execute(
      "DELETE FROM models WHERE suite_id IN (SELECT id FROM suites WHERE workspace_id = ?) AND (suite_id, digest) NOT "
      "IN "
      "(SELECT suite_id, model_digest FROM evidence)",
      {store.workspace});
  database.execute("DELETE FROM triggers WHERE workspace_id = ? AND created_at < ?", {store.workspace, time});
  std::vector<std::string> old;
  database.query("SELECT hash, details FROM commits WHERE workspace_id = ?", {store.workspace}, [&](const Row& row) {
    if (from_stored_json<Commit>(row.bytes(1)).committer.when < time) old.emplace_back(row.bytes(0));
  });
  for (const auto& hash : old)
    database.execute("DELETE FROM commits WHERE workspace_id = ? AND hash = ?", {store.workspace, hash});
}

bool was_pruned(Store store, std::string_view session_uid) {
  return store.database
      .integer("SELECT 1 FROM pruned_sessions WHERE workspace_id = ? AND uid = ?", {store.workspace, session_uid})
      .has_value();
}

}  // namespace smart_tests
