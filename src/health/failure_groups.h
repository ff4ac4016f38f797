#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verdict/verdict.h"

namespace smart_tests {

// The first line that says something, without what differs from one run to the next: numbers, addresses, ids and
// temporary files.
std::string normal_message(std::string_view errors);

struct FailureGroup {
  std::string message;
  std::vector<const JudgedCase*> cases;
};

// The largest first.
std::vector<FailureGroup> group_failures(std::span<const JudgedCase> failures);

}  // namespace smart_tests
