#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/mark.h"
#include "domain/run.h"
#include "domain/test_patterns.h"

namespace smart_tests {

// The quarantines that hold in a suite.
class Quarantine {
 public:
  Quarantine(std::span<const Mark> marks, std::string_view suite);

  [[nodiscard]] bool covers(const TestPath& test) const { return !patterns_.covering(test).empty(); }

 private:
  TestPatterns patterns_;
};

// A case by its last word.
struct JudgedCase {
  TestPath path;
  std::string suite;

  Outcome outcome = Outcome::passed;

  std::string errors;  // These two are of its last failure, also in a flake.
  std::string output;
  bool quarantined = false;
};

struct GateVerdict {
  std::vector<JudgedCase> failures;  // Also those in quarantine.
  std::vector<JudgedCase> flakes;
  std::vector<TestPath> missing;      // Selected, and has had results before.
  std::vector<std::string> problems;  // All other causes to fail.
  CaseCounts counts;

  [[nodiscard]] std::size_t actionable() const;
  // It passes, but only because it was given no tests.
  [[nodiscard]] bool is_empty() const { return passed() && counts.cases == 0; }
  [[nodiscard]] bool passed() const { return actionable() == 0 && missing.empty() && problems.empty(); }
};

enum class GateScope : std::uint8_t { session, build };

// Whether the run that a session is part of covered the whole suite.
using IsFullRun = std::function<bool(const Session&)>;

// `records` are of one build, oldest first. A whole build must also have had every bin.
GateVerdict judge_gate(std::span<const SessionRecord> records, std::span<const Mark> marks, GateScope scope,
                       const IsFullRun& is_full = {});

// Every case of a session, without its output.
std::vector<TestOutcome> cases_of(const SessionRecord& record);

}  // namespace smart_tests
