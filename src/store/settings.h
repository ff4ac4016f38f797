#pragma once

#include "domain/workspace_settings.h"
#include "store/store.h"

namespace smart_tests {

WorkspaceSettings load_workspace_settings(Store store);
void save_workspace_settings(Store store, const WorkspaceSettings& settings);

}  // namespace smart_tests
