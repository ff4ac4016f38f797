#pragma once

#include <string>
#include <utility>
#include <vector>

#include "domain/json.h"

namespace smart_tests {

// Pairs of a test's id and the id of one that it needs, from the `dependency` markers of pytest-dependency as our
// plugin lists them.
std::vector<std::pair<std::string, std::string>> pytest_dependencies(const Json& marked);

}  // namespace smart_tests
