#pragma once

#include <vector>

#include "domain/json.h"
#include "domain/plan.h"

namespace smart_tests {

// From the DEPENDS and FIXTURES_* properties of the tests that `ctest --show-only=json-v1` lists.
std::vector<Dependency> ctest_dependencies(const Json& tests);

}  // namespace smart_tests
