#pragma once

#include <span>

#include "domain/report.h"

namespace smart_tests {

// The vendor's client spells many results otherwise than their candidates. This gives each the spelling of the
// candidate that it means, or failing that, the one that the runner's candidates will have. `candidates` are sorted.
void respell_results(std::span<CaseResult> results, std::string_view runner, std::span<const TestPath> candidates);

}  // namespace smart_tests
