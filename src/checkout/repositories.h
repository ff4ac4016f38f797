#pragma once

// Describes what is checked out now, for a build to record: each repository's commit and branch, and the uncommitted
// edits.

#include <span>
#include <string>
#include <vector>

#include "checkout/ci.h"
#include "checkout/git_output.h"
#include "checkout/workspace.h"
#include "domain/build.h"

namespace smart_tests {

// A pipeline for `launchable` 1.x keeps this file in the checkout. It is no part of the code.
constexpr const char* k_saved_sessions_file = ".launchable";

// The repository around `directory` at its HEAD, then its checked-out submodules, recursively. Throws Error.
std::vector<Repository> repositories_at(const Workspace& workspace, const std::string& name,
                                        const std::string& directory);

struct Edits {
  Change change;
  std::string digest;  // It covers the files' names and contents, and is empty if there are no edits.
};

// What is uncommitted in these repositories now.
//
// Untracked files count only if they are source code, and never in CI. A pipeline leaves lists and reports in the
// checkout, and they must not make a retried job, or another worker, look like other code.
Edits uncommitted_edits(const Workspace& workspace, std::span<const Repository> repositories, const CiContext& ci);

}  // namespace smart_tests
