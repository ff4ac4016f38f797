#pragma once

// A test that failed, and then passed on the same code and flavor, was flaky. A retried CI job comes as another build,
// so the failure has been learned by then, and is taken back here.

#include <span>
#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

void remember_failures(History& history, FailedRun run);

// Returns, sorted, the tests that still have a failed case on this code: a pass of their other cases clears nothing.
std::vector<TestIndex> settle_flakes(History& history, std::string_view code, FlavorIndex flavor,
                                     std::span<const CaseId> passed_cases);

}  // namespace smart_tests
