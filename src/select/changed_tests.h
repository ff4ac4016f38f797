#pragma once

// The strategy `changed`: finds the tests that changed files can affect, through the source map and the path rules, or
// through traces where there are any.
// A changed file that neither of them accounts for may affect any test, and so selects them all.

#include <span>
#include <string>
#include <vector>

#include "domain/plan.h"
#include "domain/source_map.h"

namespace smart_tests {

struct ChangedTests {
  std::vector<std::string> reasons;      // By rank; empty for a test that the change does not reach.
  std::vector<std::string> unmapped;     // Changed files that lead to none of the tests.
  std::vector<std::string> unaccounted;  // Those of them that may affect a test all the same.
};

// `changed` and those of it that are `harmless` are sorted, and `files` is as `files_of_tests` gives it.
ChangedTests changed_tests(const Plan& plan, std::span<const std::vector<const MappedFile*>> files,
                           const SourceMap& map, std::span<const std::string> changed,
                           std::span<const std::string> harmless);

// Notes in the plan which tests the traces rule out. The path rules and the map add to what the traces show, and may
// account for files that the traces cannot.
void apply_impact(Plan& plan, const Impact& impact, const Change& change, const Rules& rules,
                  const std::optional<SourceMap>& map);

// Faults are edits of source code, so a cut from them says nothing of other files. This puts the tests that the path
// rules name for such a file within any cut. In a plan without traces, the other such files are unaccounted for.
void allow_for_other_files(Plan& plan, const Change& change, const Rules& rules);

// Like `changed_tests`, for a plan that has traces.
ChangedTests traced_tests(const Plan& plan);

}  // namespace smart_tests
