#pragma once

// Counts what an upload holds, and tells the user about it.

#include "runners/profile.h"
#include "service/service.h"

namespace smart_tests {

// The totals of the reports that have been added, and the problems found in them.
struct ReportTally {
  CaseCounts counts;
  std::size_t reports = 0;
  bool timed = false;
  std::size_t unmatched = 0;
  std::string unmatched_example;
  std::vector<std::string> errors;
  std::vector<std::string> stale;

  void add(const Report& report, const Profile& profile, SessionCandidates& candidates);

  // Prints the counts on standard error, with a warning for each thing that looks wrong.
  void tell(std::string_view verb, const std::string& suite) const;
  [[nodiscard]] std::string json() const;
};

}  // namespace smart_tests
