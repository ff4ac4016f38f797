#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace smart_tests {

// Each allows all that those before it do. Stored by value.
enum class Scope : std::uint8_t { read, write, admin };

std::string_view scope_name(Scope scope);
// Throws Error if there is none.
Scope scope_named(std::string_view name);

struct TokenInfo {
  std::string id;
  std::string workspace;  // ORG/NAME.
  Scope scope = Scope::read;
  std::string label;
  Instant created_at = 0;
  Instant revoked_at = 0;  // 0 while it is valid.
};

// Throws Error unless it is ORG/NAME, in letters that need no escaping anywhere.
void check_workspace_name(std::string_view name);

// The ORG/NAME of a key `v1:ORG/NAME:SECRET`; nothing if it is not of that form.
std::optional<std::string> workspace_of_key(std::string_view key);

// What is stored of a key, and the start of that, by which people name it.
std::string digest_of_key(std::string_view key);
constexpr std::size_t k_token_id_length = 12;

}  // namespace smart_tests
