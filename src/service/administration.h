#pragma once

// Implements the admin calls on tokens and settings.

#include "service/calls/admin.h"
#include "store/store.h"

namespace smart_tests {

WorkspaceInfo verify_workspace(Store store);

// Creates a token, and returns its key.
std::string add_token(Store store, Scope scope, const std::string& label);
void revoke_token(Store store, const std::string& token_id);

void change_settings(Store store, const WorkspaceSettings& settings);

}  // namespace smart_tests
