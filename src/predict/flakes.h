#pragma once

// Tells flakes from real failures. A test that failed, and then passed on the same code and flavor, was flaky. A
// retried CI job comes as another build, so the failure has been learned by then, and is taken back here.

#include <span>
#include <string_view>
#include <vector>

#include "predict/history.h"

namespace smart_tests {

void remember_failures(History& history, FailedRun run);

// The tests that have failed, and not passed since, on this code or on any of these commits. `commits` must be sorted,
// and so is the result.
std::vector<TestIndex> failures_on_code(const History& history, std::string_view code,
                                        std::optional<FlavorIndex> flavor);
std::vector<TestIndex> failures_at_commits(const History& history, std::span<const std::string> commits,
                                           std::optional<FlavorIndex> flavor);

// Turns earlier failures on this code into flakes if their failed cases have now passed. Returns, sorted, the tests
// that still have a failed case on this code: a pass of their other cases clears nothing.
std::vector<TestIndex> reclassify_flakes(History& history, std::string_view code, FlavorIndex flavor,
                                         std::span<const CaseId> passed_cases);

}  // namespace smart_tests
