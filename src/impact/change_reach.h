#pragma once

// Places a whole change in the traces: which tests it cannot affect, and how strongly it bears on the others.

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "domain/change.h"
#include "impact/changed_file.h"

namespace smart_tests {

// `evidence` has a row for each of the sorted candidates, and gets what the traces say. The result has no `traces` yet.
Impact impact_of(TracedCode& code, const std::deque<ChangedFile>& files, const Change& change,
                 std::span<TestEvidence> evidence);

}  // namespace smart_tests
