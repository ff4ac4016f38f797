#pragma once

// Stores API tokens and browser sign-ins. Both are kept only as digests of their secrets.

#include "domain/token.h"
#include "store/store.h"

namespace smart_tests {

void save_token(Store store, std::string_view digest, const TokenInfo& token);
std::vector<TokenInfo> tokens_of(Store store);
// False if the workspace has no such token.
bool mark_revoked(Store store, std::string_view id, Instant when);

struct Grant {
  RowId workspace = 0;
  std::string workspace_name;
  Scope scope = Scope::read;
  std::string holder;  // The token's label, or its id.
  std::string token;   // Its id.
};

// Returns nothing for a token that is unknown or revoked.
std::optional<Grant> grant_of(Database& database, std::string_view digest);

// A browser's sign-in lasts as long as its token, and at most until `ends_at`. Saving one drops those that have ended.
void save_sign_in(Database& database, std::string_view digest, std::string_view token_digest, Instant now,
                  Instant ends_at);
std::optional<Grant> grant_of_sign_in(Database& database, std::string_view digest, Instant now);
void drop_sign_in(Database& database, std::string_view digest);

}  // namespace smart_tests
