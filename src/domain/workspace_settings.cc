#include "domain/workspace_settings.h"

#include <re2/re2.h>

#include "base/error.h"

namespace smart_tests {

void WorkspaceSettings::check() const {
  static const RE2 k_safe(R"(https://[^\s/]+(/\S*)?|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/\S*)?)");
  if (!webhook.empty() && !RE2::FullMatch(webhook, k_safe))
    throw Error("a webhook's URL must start with https://, or be http:// on the server's own machine");
  if (quarantine_flake_rate && (*quarantine_flake_rate <= 0 || *quarantine_flake_rate > 1))
    throw Error("the rule's flake rate must be above 0, and at most 100%");
  if (passes_to_release < 1) throw Error("a release needs at least one pass");
}

}  // namespace smart_tests
