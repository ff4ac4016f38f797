#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.h"

namespace smart_tests {

constexpr const char* k_quarantine_tag = "quarantined";

// A tag that was put on tests by a command or by a rule. A quarantine is one too.
struct Mark {
  std::string tag;
  std::string test;   // A pattern.
  std::string suite;  // Empty for every suite.
  std::string by;
  std::string why;
  Instant since = 0;
  // A mark that was taken off is kept, so that a merged copy of the store cannot bring it back.
  Instant removed_at = 0;
  std::string removed_by;
  Instant changed_at = 0;

  // Of a quarantine.
  std::int64_t passes = 0;  // Builds in a row.
  std::string last_build;   // The identity of the last that was counted.

  [[nodiscard]] bool holds_in(std::string_view suite_name) const {
    return removed_at == 0 && (suite.empty() || suite == suite_name);
  }
};

}  // namespace smart_tests
