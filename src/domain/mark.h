#pragma once

// Tags that are stored in the workspace instead of in the tests' source. A quarantine is such a tag.

#include <cstdint>
#include <string>
#include <string_view>

#include "base/describe.h"
#include "base/time.h"

namespace smart_tests {

constexpr const char* k_quarantine_tag = "quarantined";

// A tag that a command or a rule has put on the tests that match a pattern.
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

  // Only a quarantine uses the fields below.
  std::int64_t passes = 0;  // How many builds in a row the test has passed in.
  std::string last_build;   // The identity of the last build that was counted.

  [[nodiscard]] bool holds_in(std::string_view suite_name) const {
    return removed_at == 0 && (suite.empty() || suite == suite_name);
  }
};
DESCRIBE_FIELDS(Mark, tag, test, suite, by, why, since, removed_at, removed_by, changed_at, passes, last_build);

}  // namespace smart_tests
