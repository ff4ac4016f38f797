#pragma once

// Groups failed cases by their error message, so that a cause that many share is shown once.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verdict/verdict.h"

namespace smart_tests {

struct FailureGroup {
  std::string message;  // The error. If the cases differ in numbers, ids or temporary files, those are masked.
  std::vector<const JudgedCase*> cases;
};

// Groups with a new failure come first and those that are all in quarantine last. Otherwise the larger comes first.
std::vector<FailureGroup> group_failures(std::span<const JudgedCase> failures);

// Such as "new" or "failing since build 12, of 2026-04-06". `quote` is applied to the build's name.
std::string describe(const Onset& onset, std::string (*quote)(std::string_view) = nullptr);

}  // namespace smart_tests
