#pragma once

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
  std::string default_branch;                 // From the settings or the CI system, or "".
  std::vector<std::string> full_run_commits;  // Sorted.
};

struct ChangeBase {
  std::optional<std::string> commit;  // None if it cannot be worked out; empty if `tip` is the first commit.
  std::string explanation;            // Of the choice, or of the failure and its cure.
  std::string branch;                 // That the change is to be merged into, if any.
  bool batch = false;                 // It spans many commits of its own branch, or merges into it.
};

// Where the change that ends at `tip`, on `branch`, begins.
ChangeBase change_base(const Git& git, const std::string& tip, const std::string& branch,
                       const std::optional<PullRequest>& pull_request, const RangeRules& rules);

// The branch that a build of this checkout belongs to, given what the CI system says of it. A tag belongs to the
// default branch if that holds its commit. If the job has checked out something else than the event is about, Git is
// believed.
std::string branch_of_build(const Git& git, const Repository& repository, const CiContext& ci, const RangeRules& rules);

ChangeBase last_commit_base(const Git& git, const std::string& tip);

}  // namespace smart_tests
