#pragma once

// What the text of each case says about a change, in any language and without traces: whether the case itself is
// edited, and how much its name, parameters, body and data have in common with the diff.

#include <deque>
#include <span>

#include "domain/change.h"
#include "impact/changed_file.h"

namespace smart_tests {

// `evidence` has a row for each of the sorted candidates. `traces` tell which data files a case reads, and may be
// empty.
void add_case_evidence(const CodeFiles& files, const std::deque<ChangedFile>& changed, const Traces& traces,
                       std::span<TestEvidence> evidence);

}  // namespace smart_tests
