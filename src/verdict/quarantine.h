#pragma once

// Decides which tests are in quarantine, and which failures a quarantine can excuse.

#include <span>
#include <string_view>

#include "domain/mark.h"
#include "domain/report.h"
#include "domain/test_patterns.h"

namespace smart_tests {

// The quarantines that are in force in one suite.
class Quarantine {
 public:
  Quarantine() = default;
  Quarantine(std::span<const Mark> marks, std::string_view suite);
  // Takes the quarantines that were in force at `time`. This is for results that were recorded without saying whether
  // they were in quarantine.
  Quarantine(std::span<const Mark> marks, std::string_view suite, Instant time);

  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  // The quarantined tests, as their users named them.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool covers(const TestPath& test) const { return !empty() && !patterns_.covering(test).empty(); }
  // Whether a quarantine covers the test or a part of it, such as one case of a file.
  [[nodiscard]] bool touches(const TestPath& test) const { return !empty() && !patterns_.touching(test).empty(); }

  // Notes in each result whether it is covered, so that the run keeps its verdict when the quarantine changes.
  void apply_to(Report& report) const;

 private:
  TestPatterns patterns_;
  std::vector<std::string> names_;
};

// False for an error that a report gives in the shape of a case, such as a file that did not load.
bool is_a_test(const CaseResult& result, const Report& report);

// A quarantine excuses only a test's own failure: no hook, fixture or load error.
bool can_be_excused(const CaseResult& result, const Report& report);
bool is_excused(const CaseResult& result, const Report& report);

}  // namespace smart_tests
