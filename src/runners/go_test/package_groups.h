#pragma once

// Divides chosen tests among as few calls of `go test` as it can, since Go runs the packages of one call in parallel.

#include <set>

#include "runners/driver.h"

namespace smart_tests {

struct PackageGroup {
  Words packages;
  // The names for -run. There are none if the packages are taken whole: Go's cache goes by the flags, so a pattern that
  // changes with the choice in other packages would defeat it.
  std::set<std::string> wanted;
};

// The groups, and the packages in each, follow `tests_to_run.order` if there is one.
std::vector<PackageGroup> package_groups(const TestsToRun& tests_to_run);

}  // namespace smart_tests
