#pragma once

// Decides which branch is the default one. Everything that has a checkout asks here, so that the change under test,
// the branch of a tag's build and the stored source map agree.
//
// The first of these that gives a name wins:
//   1. `default_branch` in the settings;
//   2. the CI system's variables;
//   3. the branch that `origin/HEAD` points at;
//   4. `main`, `master` or `trunk`: the build's own branch if it is one of them, and else the first that exists.

#include <string>

#include "checkout/branches.h"
#include "checkout/ci.h"
#include "checkout/settings.h"

namespace smart_tests {

// The first two steps. They speak only of the build's main repository, and give "" if neither names a branch.
std::string configured_default_branch(const Settings& settings, const CiContext& ci);

// `configured` is the answer of those steps, and `current` is the build's branch. Gives "" if nothing tells.
std::string default_branch(const std::string& configured, Branches& branches, const std::string& current);

bool is_default_branch(const std::string& configured, Branches& branches, const std::string& branch);

}  // namespace smart_tests
