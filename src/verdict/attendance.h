#pragma once

#include <span>
#include <vector>

#include "domain/report.h"

namespace smart_tests {

// Those of `tests` that have no result in the reports, as indexes in rising order.
//
// A case whose id differs from one process to the next, as with a random parameter, is reported under another id than
// it was listed by. So a result that is not among `listed` stands in for one absent case with the same stable part.
std::vector<std::size_t> absent_among(std::span<const TestPath* const> tests, std::span<const Report* const> reports,
                                      std::span<const TestPath* const> listed, bool skips_count = true);

}  // namespace smart_tests
