#include "store/builds.h"

#include "store/stored_json.h"

namespace smart_tests {

RowId save_build(Store store, const Build& build, Instant named_at) {
  return store.database.insert(
      "INSERT INTO builds (workspace_id, identity, name, position, named_at, line, details) "
      "VALUES (?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (workspace_id, identity) DO UPDATE SET position = excluded.position, details = excluded.details, "
      "named_at = CASE WHEN excluded.named_at > builds.named_at THEN excluded.named_at ELSE builds.named_at END "
      "RETURNING id",
      {store.workspace, build.identity(), build.name, build.position, named_at, build.line(), to_json_text(build)});
}

Build load_build(Store store, RowId id) {
  return from_stored_json<Build>(store.database.bytes("SELECT details FROM builds WHERE id = ?", {id}).value_or(""));
}

std::optional<RowId> build_with_identity(Store store, std::string_view identity) {
  return store.database.integer("SELECT id FROM builds WHERE workspace_id = ? AND identity = ?",
                                {store.workspace, identity});
}

std::vector<RowId> builds_named(Store store, std::string_view name) {
  std::vector<RowId> ids;
  store.database.query("SELECT id FROM builds WHERE workspace_id = ? AND name = ? ORDER BY named_at DESC, id DESC",
                       {store.workspace, name}, [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

std::optional<std::int64_t> latest_position(Store store) {
  return store.database.integer("SELECT position FROM builds WHERE workspace_id = ? ORDER BY position DESC LIMIT 1",
                                {store.workspace});
}

bool position_taken(Store store, std::int64_t position) {
  return store.database
      .integer("SELECT 1 FROM builds WHERE workspace_id = ? AND position = ?", {store.workspace, position})
      .has_value();
}

std::vector<RowId> all_builds(Store store) {
  std::vector<RowId> ids;
  store.database.query("SELECT id FROM builds WHERE workspace_id = ? ORDER BY position, identity", {store.workspace},
                       [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

std::vector<BuildEntry> reported_builds_after(Store store, RowId suite, const BuildOrder& order) {
  std::vector<BuildEntry> entries;
  store.database.query(
      "SELECT id, position, identity FROM builds WHERE workspace_id = ? AND (position, identity) > (?, ?) AND EXISTS ("
      "SELECT 1 FROM sessions JOIN reports ON reports.session_id = sessions.id "
      "WHERE sessions.build_id = builds.id AND sessions.suite_id = ?) ORDER BY position, identity",
      {store.workspace, order.position, order.identity, suite}, [&](const Row& row) {
        entries.push_back(
            {.id = row.integer(0), .order = {.position = row.integer(1), .identity = std::string(row.bytes(2))}});
      });
  return entries;
}

std::vector<Build> latest_builds(Store store, std::int64_t count, const std::optional<std::string>& line) {
  std::vector<Build> builds;
  const auto take = [&](const Row& row) { builds.push_back(from_stored_json<Build>(row.bytes(0))); };
  if (line) {
    store.database.query(
        "SELECT details FROM builds WHERE workspace_id = ? AND line = ? ORDER BY position DESC LIMIT ?",
        {store.workspace, *line, count}, take);
  } else {
    store.database.query("SELECT details FROM builds WHERE workspace_id = ? ORDER BY position DESC LIMIT ?",
                         {store.workspace, count}, take);
  }
  return builds;
}

std::vector<RowId> latest_builds_before(Store store, std::int64_t position, std::int64_t count) {
  std::vector<RowId> ids;
  store.database.query("SELECT id FROM builds WHERE workspace_id = ? AND position < ? ORDER BY position DESC LIMIT ?",
                       {store.workspace, position, count}, [&](const Row& row) { ids.push_back(row.integer(0)); });
  return ids;
}

void save_alias(Store store, std::string_view name, RowId build, Instant set_at) {
  store.database.execute(
      "INSERT INTO aliases (workspace_id, name, build_id, set_at) VALUES (?, ?, ?, ?) ON CONFLICT (workspace_id, name) "
      "DO UPDATE SET build_id = excluded.build_id, set_at = excluded.set_at WHERE excluded.set_at >= aliases.set_at",
      {store.workspace, name, build, set_at});
}

std::vector<std::pair<Alias, RowId>> all_aliases(Store store) {
  std::vector<std::pair<Alias, RowId>> aliases;
  store.database.query(
      "SELECT aliases.name, builds.name, set_at, build_id FROM aliases JOIN builds ON builds.id = build_id "
      "WHERE aliases.workspace_id = ? ORDER BY aliases.name",
      {store.workspace}, [&](const Row& row) {
        aliases.emplace_back(
            Alias{.name = std::string(row.bytes(0)), .build = std::string(row.bytes(1)), .set_at = row.integer(2)},
            row.integer(3));
      });
  return aliases;
}

}  // namespace smart_tests
