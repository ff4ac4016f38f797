#pragma once

// Checks API keys and browser sign-ins for the server.

#include <optional>
#include <string_view>

#include "store/tokens.h"

namespace smart_tests {

// Returns what a key allows, or nothing if it is unknown or revoked.
std::optional<Grant> authenticate(Database& database, std::string_view key);

constexpr std::int64_t k_sign_in_days = 7;

// Lets a browser's secret stand for a token for `k_sign_in_days`. Returns nothing if the key is unknown or revoked.
std::optional<Grant> begin_sign_in(Database& database, std::string_view key, std::string_view secret);
std::optional<Grant> signed_in(Database& database, std::string_view secret);
void end_sign_in(Database& database, std::string_view secret);

}  // namespace smart_tests
