#pragma once

#include <optional>
#include <string>

#include "checkout/change_base.h"
#include "checkout/ci.h"
#include "checkout/source_reader.h"
#include "checkout/workspace.h"

namespace smart_tests {

struct ChangeUnderTest {
  Change change;
  std::vector<SourceRange> ranges;
  std::vector<std::string> edited;  // Uncommitted.
};

// The files that the build changes, over all its repositories, with its uncommitted edits.
// Throws Error if `rules.since` names no commit in any of them.
ChangeUnderTest change_under_test(const Workspace& workspace, const Build& build, const RangeRules& rules);

// The build with the commits and edits that its repositories have now; nothing if they are not at hand.
std::optional<Build> as_checked_out(const Workspace& workspace, Build build, const CiContext& ci);

}  // namespace smart_tests
