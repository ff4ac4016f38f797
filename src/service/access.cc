#include "service/access.h"

#include "base/digest.h"
#include "system/environment.h"

namespace smart_tests {

std::optional<Grant> authenticate(Database& database, std::string_view key) {
  std::optional<Grant> grant;
  database.transact(Access::read, 0, [&] { grant = grant_of(database, digest_of_key(key)); });
  return grant;
}

std::optional<Grant> begin_sign_in(Database& database, std::string_view key, std::string_view secret) {
  auto grant = authenticate(database, key);
  if (grant)
    database.transact(Access::write, grant->workspace, [&] {
      save_sign_in(database, sha256_hex(secret), digest_of_key(key), now(), now() + (k_sign_in_days * k_day));
    });
  return grant;
}

std::optional<Grant> signed_in(Database& database, std::string_view secret) {
  std::optional<Grant> grant;
  database.transact(Access::read, 0, [&] { grant = grant_of_sign_in(database, sha256_hex(secret), now()); });
  return grant;
}

void end_sign_in(Database& database, std::string_view secret) {
  if (const auto grant = signed_in(database, secret))
    database.transact(Access::write, grant->workspace, [&] { drop_sign_in(database, sha256_hex(secret)); });
}

}  // namespace smart_tests
