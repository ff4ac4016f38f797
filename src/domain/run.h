#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_index.h"
#include "domain/altitude.h"
#include "domain/session_record.h"

namespace smart_tests {

// From best to worst: a test takes the worst outcome of its cases.
enum class Outcome : std::uint8_t { skipped, passed, flaky, failed };

using CaseId = std::uint64_t;  // From CaseResult::id.

enum class VerdictState : std::uint8_t { passed, failed, incomplete };

struct TestOutcome {
  TestPath path;
  Outcome outcome = Outcome::skipped;
  bool excused = false;  // It failed, but only in cases that are in quarantine.
  std::optional<Micros> duration;
  std::string source;
  std::vector<CaseId> failed_cases;
  Tags tags;
};

// What the sessions of one build, suite and flavor did together, rolled up to an altitude. verdict/runs.h makes it.
// It does not depend on the order of the reports, or on how the results were divided among them.
struct Run {
  std::string flavor;
  Change change;
  std::vector<TestOutcome> tests;    // Sorted by path.
  std::vector<CaseId> passed_cases;  // Sorted.
  std::vector<Subset> subsets;       // Those that were handed to a runner.
  bool whole_suite = false;
  // These three are from the verdict on the sessions that have reported.
  VerdictState verdict = VerdictState::passed;
  bool complete = true;           // All that was selected has a result, whether good or bad.
  std::vector<TestPath> unheard;  // Sorted. Files of a loose list that were run, and have never had a result.
  bool left_out = false;          // A candidate was not selected, and did not run.
  CaseCounts cases;               // Each by its last word.
  HashIndex index;                // Of `tests`.

  [[nodiscard]] const TestOutcome* find(std::string_view path_text) const;
  [[nodiscard]] const TestOutcome* find(const TestPath& path) const { return find(path.text()); }
  // The same for each of these. One pass in order is far quicker than a look-up for each.
  [[nodiscard]] std::vector<const TestOutcome*> find_all(std::span<const TestPath> sorted) const;
};

}  // namespace smart_tests
