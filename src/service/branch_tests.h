#pragma once

// Tells which tests a branch has, for a server, which has no checkout to list them from.

#include <string>
#include <vector>

#include "domain/test_path.h"
#include "store/store.h"

namespace smart_tests {

// The suite's tests as last seen on `branch`, sorted. "" is the default branch. It needs a write transaction.
std::vector<TestPath> tests_of_branch(Store store, const std::string& suite, const std::string& branch);

}  // namespace smart_tests
