#pragma once

// The access tokens of a server: their scopes, the form of their keys, and what is stored of them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/describe.h"
#include "base/time.h"

namespace smart_tests {

// Each scope allows everything that the earlier ones do. The numeric values are stored.
enum class Scope : std::uint8_t { read, write, admin };

std::string_view scope_name(Scope scope);
// Throws Error if no scope has this name.
Scope scope_named(std::string_view name);

struct TokenInfo {
  std::string id;
  std::string workspace;  // ORG/NAME.
  Scope scope = Scope::read;
  std::string label;
  Instant created_at = 0;
  Instant revoked_at = 0;  // 0 while it is valid.
};
DESCRIBE_FIELDS(TokenInfo, id, workspace, scope, label, created_at, revoked_at);

// Throws Error unless the name has the form ORG/NAME, in characters that never need escaping.
void check_workspace_name(std::string_view name);

// The ORG/NAME of a key `v1:ORG/NAME:SECRET`; nothing if it is not of that form.
std::optional<std::string> workspace_of_key(std::string_view key);

// Only this digest of a key is stored. Its first `k_token_id_length` characters are the id by which people name the
// token.
std::string digest_of_key(std::string_view key);
constexpr std::size_t k_token_id_length = 12;

}  // namespace smart_tests
