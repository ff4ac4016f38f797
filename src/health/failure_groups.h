#pragma once

// Groups failed cases by their error message, so that a cause that many share is shown once.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verdict/verdict.h"

namespace smart_tests {

// Gives the first non-blank line of `errors`, or the last line of a Python traceback. Whatever differs from one run to
// the next is masked: numbers, addresses, ids and temporary files.
std::string normal_message(std::string_view errors);

struct FailureGroup {
  std::string message;
  std::vector<const JudgedCase*> cases;
};

// The largest group comes first.
std::vector<FailureGroup> group_failures(std::span<const JudgedCase> failures);

}  // namespace smart_tests
