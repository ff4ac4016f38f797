#pragma once

// Copies what tests need from a checkout, and what its commits do not hold: installed packages, generated files and
// submodules.

#include <string>
#include <vector>

#include "checkout/workspace.h"

namespace smart_tests {

// Copies them into the folder `to`, and gives their paths. They are copies and not links, since tests and runners write
// caches among them. Throws Error.
std::vector<std::string> copy_untracked(const Workspace& from, const std::string& to);

}  // namespace smart_tests
