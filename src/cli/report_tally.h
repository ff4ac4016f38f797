#pragma once

#include "runners/profile.h"
#include "service/service.h"

namespace smart_tests {

// What an upload holds, for its user.
struct ReportTally {
  CaseCounts counts;
  std::size_t reports = 0;
  bool timed = false;
  std::size_t unmatched = 0;
  std::string unmatched_example;
  std::vector<std::string> errors;
  std::vector<std::string> stale;

  void add(const Report& report, const Profile& profile, const Service::Candidates& candidates);

  // The counts, and what is wrong with them, on standard error.
  void tell(std::string_view verb, const std::string& suite) const;
  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string json() const;
};

}  // namespace smart_tests
