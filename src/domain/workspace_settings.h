#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace smart_tests {

// What an admin sets for a whole workspace.
struct WorkspaceSettings {
  std::string webhook;                          // A URL, and a secret.
  std::string dashboard_url;                    // For the links in its messages.
  std::optional<double> quarantine_flake_rate;  // Turns the rule on.
  std::int64_t passes_to_release = 10;

  // Throws Error for a value out of range.
  void check() const;
};

}  // namespace smart_tests
