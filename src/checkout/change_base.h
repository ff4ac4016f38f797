#pragma once

// Finds the commit where the change under test begins, and the branch that a build belongs to.
//
// A branch is tested since its merge base, and the default branch since its last full run. docs/selection.md has the
// whole table. Where the base cannot be found, the answer says why and how to cure it, and is never a guess.

#include <optional>
#include <string>
#include <vector>

#include "checkout/ci.h"
#include "checkout/git.h"
#include "domain/build.h"

namespace smart_tests {

// What decides where the change under test begins.
struct RangeRules {
  std::string use_case;                       // "", "one-commit", "feature-branch" or "recurring".
  std::string since;                          // A revision, or "".
  std::string default_branch;                 // As `configured_default_branch` gives it.
  std::vector<std::string> full_run_commits;  // Sorted.
};

struct ChangeBase {
  std::optional<std::string> commit;  // Nothing if it cannot be worked out, and "" if `tip` is the first commit.
  std::string explanation;            // Why it was chosen, or why none was and what the user can do.
  std::string branch;                 // The branch that the change is to be merged into, if any.
  bool batch = false;                 // The change spans many commits of its own branch, or many merges into it.
};

// Where the change that ends at `tip`, on `branch`, begins.
ChangeBase change_base(const Git& git, const std::string& tip, const std::string& branch,
                       const std::optional<PullRequest>& pull_request, const RangeRules& rules);

// The branch that a build of this checkout belongs to. The CI system's word is taken, unless the job has checked out
// other code than its event is about. A tag belongs to the default branch if that holds its commit.
std::string branch_of_build(const Git& git, const Repository& repository, const CiContext& ci,
                            const std::string& configured_default);

}  // namespace smart_tests
