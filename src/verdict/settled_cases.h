#pragma once

#include <cstdint>
#include <vector>

#include "verdict/workers.h"

namespace smart_tests {

// What all the reports of a run say of one case, once retries are taken into account.
struct SettledCase {
  const CaseResult* result = nullptr;  // One of its results, for its path, source and tags.
  CaseId id = 0;
  Outcome outcome = Outcome::skipped;
  bool unreached = false;  // Some worker's runner did not get to it.
  bool stands = false;     // It has a failure that nothing has cleared. Under --repeat a flake has that too.
  bool excusable = false;  // All such failures are the test's own,
  bool excused = false;    // and a quarantine covers them.
  std::optional<Micros> duration;
  const CaseResult* failure = nullptr;  // The last that stands, or else the last of all.
};

// It points into the workers' reports.
class SettledCases {
 public:
  explicit SettledCases(const Workers& workers);

  [[nodiscard]] const std::vector<SettledCase>& all() const { return cases_; }
  [[nodiscard]] CaseCounts counts() const;

 private:
  std::vector<SettledCase> cases_;
};

}  // namespace smart_tests
