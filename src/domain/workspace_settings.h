#pragma once

// The settings that an admin makes for a whole workspace: its webhook, and the rule for automatic quarantine.

#include <cstdint>
#include <optional>
#include <string>

#include "base/describe.h"

namespace smart_tests {

struct WorkspaceSettings {
  std::string webhook;                          // A URL, which must be kept secret.
  std::string dashboard_url;                    // Used for the links in the webhook's messages.
  std::optional<double> quarantine_flake_rate;  // Setting this turns automatic quarantine on.
  std::int64_t passes_to_release = 10;

  // Throws Error for a value out of range.
  void check() const;
};
DESCRIBE_FIELDS(WorkspaceSettings, webhook, dashboard_url, quarantine_flake_rate, passes_to_release);

}  // namespace smart_tests
