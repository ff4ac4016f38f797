#include "store/workspaces.h"

#include "store/stored_json.h"

namespace smart_tests {

RowId ensure_workspace(Database& database, std::string_view name) {
  if (const auto id = find_workspace_id(database, name)) return *id;
  return database.insert("INSERT INTO workspaces (name) VALUES (?) RETURNING id", {name});
}

std::optional<RowId> find_workspace_id(Database& database, std::string_view name) {
  return database.integer("SELECT id FROM workspaces WHERE name = ?", {name});
}

std::string workspace_name(Store store) {
  return store.database.bytes("SELECT name FROM workspaces WHERE id = ?", {store.workspace}).value_or("");
}

std::vector<std::string> workspace_names(Database& database) {
  std::vector<std::string> names;
  database.query("SELECT name FROM workspaces ORDER BY name", {},
                 [&](const Row& row) { names.emplace_back(row.bytes(0)); });
  return names;
}

WorkspaceSettings load_workspace_settings(Store store) {
  return from_stored_json<WorkspaceSettings>(
      store.database.bytes("SELECT settings FROM workspaces WHERE id = ?", {store.workspace}).value_or("{}"));
}

void save_workspace_settings(Store store, const WorkspaceSettings& settings) {
  store.database.execute("UPDATE workspaces SET settings = ? WHERE id = ?", {to_json_text(settings), store.workspace});
}

}  // namespace smart_tests
