#include "store/tokens.h"

#include "store/workspaces.h"

namespace smart_tests {

void save_token(Store store, std::string_view digest, const TokenInfo& token) {
  store.database.execute(
      "INSERT INTO tokens (digest, workspace_id, scope, label, created_at, revoked_at) VALUES (?, ?, ?, ?, ?, 0)",
      {digest, store.workspace, static_cast<std::int64_t>(token.scope), token.label, token.created_at});
}

std::vector<TokenInfo> tokens_of(Store store) {
  std::vector<TokenInfo> tokens;
  const std::string workspace = workspace_name(store);
  store.database.query(
      "SELECT digest, scope, label, created_at, revoked_at FROM tokens WHERE workspace_id = ? ORDER BY created_at",
      {store.workspace}, [&](const Row& row) {
        tokens.push_back({.id = std::string(row.bytes(0).substr(0, k_token_id_length)),
                          .workspace = workspace,
                          .scope = static_cast<Scope>(row.integer(1)),
                          .label = std::string(row.bytes(2)),
                          .created_at = row.integer(3),
                          .revoked_at = row.integer(4)});
      });
  return tokens;
}

bool mark_revoked(Store store, std::string_view id, Instant when) {
  static_assert(k_token_id_length == 12);
  return store.database
      .integer(
          "UPDATE tokens SET revoked_at = CASE WHEN revoked_at = 0 THEN ? ELSE revoked_at END "
          "WHERE workspace_id = ? AND substr(digest, 1, 12) = ? RETURNING 1",
          {when, store.workspace, id})
      .has_value();
}

std::optional<Grant> grant_of(Database& database, std::string_view digest) {
  std::optional<Grant> grant;
  database.query(
      "SELECT id, name, scope, label FROM tokens JOIN workspaces ON id = workspace_id WHERE digest = ? AND revoked_at "
      "= 0",
      {digest}, [&](const Row& row) {
        grant = {
            .workspace = row.integer(0),
            .workspace_name = std::string(row.bytes(1)),
            .scope = static_cast<Scope>(row.integer(2)),
            .holder = "token " + std::string(row.bytes(3).empty() ? digest.substr(0, k_token_id_length) : row.bytes(3)),
            .token = std::string(digest.substr(0, k_token_id_length))};
      });
  return grant;
}

void save_sign_in(Database& database, std::string_view digest, std::string_view token_digest, Instant now,
                  Instant ends_at) {
  database.execute("DELETE FROM sign_ins WHERE ends_at < ?", {now});
  database.execute("INSERT INTO sign_ins (digest, token_digest, ends_at) VALUES (?, ?, ?)",
                   {digest, token_digest, ends_at});
}

std::optional<Grant> grant_of_sign_in(Database& database, std::string_view digest, Instant now) {
  const auto token =
      database.bytes("SELECT token_digest FROM sign_ins WHERE digest = ? AND ends_at >= ?", {digest, now});
  return token ? grant_of(database, *token) : std::nullopt;
}

void drop_sign_in(Database& database, std::string_view digest) {
  database.execute("DELETE FROM sign_ins WHERE digest = ?", {digest});
}

}  // namespace smart_tests
