#include "server/dashboard/cookies.h"

#include "base/digest.h"
#include "base/text.h"
#include "service/access.h"

namespace smart_tests {
namespace {

// Browsers share cookies between all ports of a host, so the name depends on the port to keep two servers apart.
std::string cookie_name(const Request& request) {
  return fmt::format("smart_tests_{:.8}", digest_of({request.header("host")}));
}

}  // namespace

std::string cookie_of(const Request& request) {
  const std::string cookies = request.header("cookie");
  const std::string start = cookie_name(request) + "=";
  for (const auto cookie : split(cookies, ";")) {
    if (trim(cookie).starts_with(start)) return std::string(trim(cookie).substr(start.size()));
  }
  return "";
}

Response with_cookie(const Request& request, const std::string& secret, const std::string& path) {
  Response response = see_other(path);
  response.headers.emplace_back(
      "Set-Cookie", fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", cookie_name(request), secret,
                                secret.empty() ? 0 : k_sign_in_days * k_day / 1000,
                                request.origin.starts_with("https:") ? "; Secure" : ""));
  return response;
}

// The token is derived from the cookie, which another site cannot read, so nothing more has to be stored.
std::string form_key(const Request& request) {
  return sha256_hex("form " + cookie_of(request));
}

bool comes_from_another_site(const Request& request) {
  if (const std::string site = request.header("sec-fetch-site"); !site.empty())
    return site != "same-origin" && site != "none";
  const std::string origin = request.header("origin");
  return !origin.empty() && after_last(origin, "://") != request.header("host");
}

}  // namespace smart_tests
