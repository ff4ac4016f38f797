#pragma once

// Finds which CTest tests need which others, so that a subset or a bin keeps them together.

#include <vector>

#include "domain/json.h"
#include "domain/plan.h"

namespace smart_tests {

// Reads the DEPENDS and FIXTURES_* properties of the tests that `ctest --show-only=json-v1` lists.
std::vector<Dependency> ctest_dependencies(const Json& tests);

}  // namespace smart_tests
