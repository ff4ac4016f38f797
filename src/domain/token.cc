#include "domain/token.h"

#include <re2/re2.h>

#include <array>

#include "base/digest.h"
#include "base/error.h"

namespace smart_tests {

std::string_view scope_name(Scope scope) {
  return std::array{"read", "write", "admin"}.at(static_cast<std::size_t>(scope));
}

void check_workspace_name(std::string_view name) {
  // Every command checks this, and a regex that counts the letters itself takes long to compile.
  static const RE2 k_name("[A-Za-z0-9][A-Za-z0-9._-]*/[A-Za-z0-9][A-Za-z0-9._-]*");
  constexpr std::size_t k_longest_part = 100;
  const std::size_t slash = name.find('/');
  if (!RE2::FullMatch(std::string(name), k_name) || std::max(slash, name.size() - slash - 1) > k_longest_part)
    throw Error("'{}' is not ORG/NAME, each of letters, digits, '.', '-' and '_'", name);
}

std::optional<std::string> workspace_of_key(std::string_view key) {
  static const RE2 k_key("v1:([A-Za-z0-9._-]+/[A-Za-z0-9._-]+):[[:graph:]]+");
  std::string workspace;
  return RE2::FullMatch(std::string(key), k_key, &workspace) ? std::optional(workspace) : std::nullopt;
}

// The secret is 256 random bits, so a plain hash is as good as a slow one.
std::string digest_of_key(std::string_view key) {
  return sha256_hex(key);
}

Scope scope_named(std::string_view name) {
  for (const Scope scope : {Scope::read, Scope::write, Scope::admin}) {
    if (scope_name(scope) == name) return scope;
  }
  throw Error("there is no scope '{}'", name);
}

}  // namespace smart_tests
