#pragma once

// Copies what tests need from a checkout, and what its commits do not hold: installed packages, generated files and
// submodules.

#include <string>
#include <vector>

#include "checkout/workspace.h"

namespace smart_tests {

// The text with each path into the folder `from` changed to lead into `to`.
std::string redirected(std::string_view text, const std::string& from, const std::string& to);

// Copies them into the folder `to`, and gives their paths. They are copies and not links, since tests and runners write
// caches among them. Throws Error.
std::vector<std::string> copy_untracked(const Workspace& from, const std::string& to);

}  // namespace smart_tests
