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

struct TestOutcome {
  TestPath path;
  Outcome outcome = Outcome::skipped;
  std::optional<Micros> duration;
  std::string source;
  std::vector<CaseId> failed_cases;
  Tags tags;
};

// What the sessions of one build, suite and flavor did together, rolled up to an altitude.
// It does not depend on the order of the reports, or on how the results were divided among them.
struct Run {
  std::string flavor;
  Change change;
  std::vector<TestOutcome> tests;    // Sorted by path.
  std::vector<CaseId> passed_cases;  // Sorted.
  std::vector<Subset> subsets;       // Those that were handed to a runner.
  bool whole_suite = false;
  bool lost_reports = false;
  CaseCounts cases;  // Each by its last word.
  HashIndex index;   // Of `tests`.

  [[nodiscard]] const TestOutcome* find(std::string_view path_text) const;
  [[nodiscard]] const TestOutcome* find(const TestPath& path) const { return find(path.text()); }
  // The same for each of these. One pass in order is far quicker than a look-up for each.
  [[nodiscard]] std::vector<const TestOutcome*> find_all(std::span<const TestPath> sorted) const;
};

// The runs of one build, by flavor. `sessions` are those of one suite, oldest first.
//
// A case that failed is a flake if it passed in a report that is no older, or in a later session.
// Two cases of one name in one report are two cases, so there a failure stands.
std::vector<Run> runs_of(std::span<const SessionRecord> sessions, const Altitude& altitude);

// A broken report is made good by a sound one of the same name.
bool lost_a_report(const SessionRecord& record);

// For sessions of one flavor.
Run run_of(const std::string& flavor, const std::vector<const SessionRecord*>& sessions, const Altitude& altitude);

}  // namespace smart_tests
