#pragma once

// Settles the final outcome of each test case from all its results, and decides which failures a retry has cleared.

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
  bool stands = false;     // It has a failure that nothing has cleared. Under --repeat this holds for a flaky case too.
  bool excusable = false;  // All its uncleared failures are the test's own, so a quarantine could excuse them.
  bool excused = false;    // It is excusable, and a quarantine covers those failures.
  std::optional<Micros> duration;
  const CaseResult* failure = nullptr;  // Its last uncleared failure, or else its last failure.
  const Session* failed_in = nullptr;
};

// The cases point into the workers' reports, which must outlive this object.
class SettledCases {
 public:
  explicit SettledCases(const Workers& workers);

  [[nodiscard]] const std::vector<SettledCase>& all() const { return cases_; }
  [[nodiscard]] CaseCounts counts() const;

 private:
  std::vector<SettledCase> cases_;
};

}  // namespace smart_tests
