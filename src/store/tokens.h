#pragma once

#include "domain/token.h"
#include "store/store.h"

namespace smart_tests {

RowId ensure_workspace(Database& database, std::string_view name);
std::optional<RowId> find_workspace_id(Database& database, std::string_view name);
std::string workspace_name(Store store);
std::vector<std::string> workspace_names(Database& database);

void save_token(Store store, std::string_view digest, const TokenInfo& token);
std::vector<TokenInfo> tokens_of(Store store);
// False if the workspace has no such token.
bool mark_revoked(Store store, std::string_view id, Instant when);

struct Grant {
  RowId workspace = 0;
  std::string workspace_name;
  Scope scope = Scope::read;
};

// Nothing for a token that is unknown or revoked.
std::optional<Grant> grant_of(Database& database, std::string_view digest);

}  // namespace smart_tests
