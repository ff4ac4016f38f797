#pragma once

// Carries a suite's history over when its tests come to be spelled in another way, as they do after a change of client
// or from an import to live results. `pay` becomes `example.com/shop/pay`, and `src/test/java/a/B.java` becomes `a.B`.

#include <span>

#include "predict/history.h"

namespace smart_tests {

// Gives known tests the names that they have among `tests`. It does nothing unless most of those are unknown, and
// leaves a test alone unless exactly one old name and one new name fit each other.
void adopt_spellings(History& history, std::span<const TestPath> tests);

// Candidates that come from the history still have their old names. This renames those that were handed to the runner,
// and whose results came under a new name.
void adopt_spellings_of_results(History& history, const Run& run);

}  // namespace smart_tests
