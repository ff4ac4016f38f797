#pragma once

#include <span>
#include <vector>

#include "domain/plan.h"
#include "domain/report.h"

namespace smart_tests {

// Whether a test that was handed out must have a result. A file from a loose list may hold no tests, until it has had
// one.
bool must_have_a_result(const Subset& subset, Rank rank);

// Those of `tests` that have no result in the reports, as indexes in rising order.
//
// A case whose id differs from one process to the next, as with a random parameter, is reported under another id than
// it was listed by. So a result that is not among `listed` stands in for one absent case with the same stable part.
std::vector<std::size_t> absent_among(std::span<const TestPath* const> tests, std::span<const Report* const> reports,
                                      std::span<const TestPath* const> listed, bool skips_count = true);

}  // namespace smart_tests
