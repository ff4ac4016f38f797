#include "domain/base_url.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace smart_tests {

std::string site_of(const std::string& url) {
  static const RE2 k_url(R"(((?i:https?)://[A-Za-z0-9.-]{1,253}(?::\d{1,5})?)(?:/[\w./~%+-]*)?)");
  std::string site;
  return RE2::FullMatch(url, k_url, &site) ? lower(site) : "";
}

bool is_site_allowed(const std::string& url, std::span<const std::string> patterns) {
  const std::string site = site_of(url);
  return !site.empty() && std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const std::string quoted = RE2::QuoteMeta(lower(pattern.substr(0, pattern.find_last_not_of('/') + 1)));
    return RE2::FullMatch(site, replace_all(quoted, R"(\*)", "[a-z0-9-]+"));
  });
}

}  // namespace smart_tests
