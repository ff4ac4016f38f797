#pragma once

// Finds the source files that define a plan's tests.

#include <vector>

#include "domain/file_finder.h"
#include "domain/plan.h"
#include "domain/source_map.h"

namespace smart_tests {

// For each test of the plan, the files of the map that hold it: none if that is unknown, and several for a Go package.
std::vector<std::vector<const MappedFile*>> files_of_tests(const Plan& plan, const SourceMap& map);

}  // namespace smart_tests
