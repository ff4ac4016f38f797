#pragma once

// Finds out whether each failed case came with the change, or since when it has been failing.

#include <span>

#include "store/store.h"
#include "verdict/verdict.h"

namespace smart_tests {

// Fills in the onsets. A branch is compared with the branch that it starts from, and that branch with its own past.
void find_onsets(Store store, std::span<JudgedCase> failures);

}  // namespace smart_tests
