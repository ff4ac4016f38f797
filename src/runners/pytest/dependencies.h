#pragma once

// Resolves the markers of pytest-dependency, so that a subset or a bin keeps a test with those that it needs.

#include <string>
#include <utility>
#include <vector>

#include "domain/json.h"

namespace smart_tests {

// Returns pairs of a test's id and the id of one that it needs. `marked` is the list that our plugin writes.
std::vector<std::pair<std::string, std::string>> pytest_dependencies(const Json& marked);

}  // namespace smart_tests
