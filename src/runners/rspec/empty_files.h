#pragma once

// Remembers which spec files have no example to run, as when a tag filters them all out. With that known, the files
// can be listed before RSpec has loaded them.

#include <optional>

#include "runners/driver.h"

namespace smart_tests {

// The paths are those in the repository. Returns nothing if RSpec has to load the files to tell.
std::optional<Words> recall_empty_files(const Job& job);
void remember_empty_files(const Job& job, const Words& files);

}  // namespace smart_tests
