#pragma once

// Stores workspaces and their settings.

#include <optional>
#include <string>
#include <vector>

#include "domain/workspace_settings.h"
#include "store/store.h"

namespace smart_tests {

RowId ensure_workspace(Database& database, std::string_view name);
std::optional<RowId> find_workspace_id(Database& database, std::string_view name);
std::string workspace_name(Store store);
std::vector<std::string> workspace_names(Database& database);

WorkspaceSettings load_workspace_settings(Store store);
void save_workspace_settings(Store store, const WorkspaceSettings& settings);

}  // namespace smart_tests
