#pragma once

// Works out which files a build changes, over all its repositories and with its uncommitted edits. If any part of that
// cannot be worked out, the whole change is unknown, so that no caller takes it for a small one.

#include <optional>
#include <string>

#include "checkout/change_base.h"
#include "checkout/ci.h"
#include "checkout/source_scope.h"
#include "checkout/workspace.h"

namespace smart_tests {

struct ChangeUnderTest {
  Change change;
  SourceScope source;  // Where to read its source. The caller adds the tests and routes.
};

// Throws Error if `rules.since` names no commit in any of the build's repositories.
ChangeUnderTest change_under_test(const Workspace& workspace, const Build& build, const RangeRules& rules);

// The build with the commits and edits that its repositories have now, or nothing if they are not on this machine.
std::optional<Build> as_checked_out(const Workspace& workspace, Build build, const CiContext& ci);

}  // namespace smart_tests
