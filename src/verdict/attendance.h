#pragma once

// Works out which of the tests that were handed to a runner have no result in its reports.

#include <functional>
#include <span>
#include <vector>

#include "domain/path_index.h"
#include "domain/plan.h"
#include "domain/report.h"

namespace smart_tests {

// Whether a test that was handed out must have a result. A file from a loose list, such as the output of `find`, may
// hold no tests, so it is required only once it has had a result.
bool must_have_a_result(const Subset& subset, Rank rank);

// Gives the indexes, in rising order, of the `tests` that have no result in the reports.
//
// A case whose id differs from one process to the next, as with a random parameter, is reported under another id than
// it was listed by. So a result that is not among `listed` stands in for one absent case with the same stable part.
std::vector<std::size_t> absent_among(std::span<const TestPath* const> tests, std::span<const Report* const> reports,
                                      const std::function<PathIndex()>& listed, bool skips_count = true);

}  // namespace smart_tests
