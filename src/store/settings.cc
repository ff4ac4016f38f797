#include "store/settings.h"

#include "store/stored_json.h"

namespace smart_tests {

WorkspaceSettings load_workspace_settings(Store store) {
  return from_stored_json<WorkspaceSettings>(
      store.database.bytes("SELECT settings FROM workspaces WHERE id = ?", {store.workspace}).value_or("{}"));
}

void save_workspace_settings(Store store, const WorkspaceSettings& settings) {
  store.database.execute("UPDATE workspaces SET settings = ? WHERE id = ?", {to_json_text(settings), store.workspace});
}

}  // namespace smart_tests
