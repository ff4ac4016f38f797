#pragma once

// Finds the tests of Go packages without linking or running anything. `go list -test` gives the main file that Go
// generates for each test binary, and that file names every test that the binary has.

#include "domain/json.h"
#include "runners/go_test/command.h"

namespace smart_tests {

struct ListedPackage {
  std::string import_path;
  Words tests;  // With the examples and fuzz targets.
  // A digest of the file that defines its TestMain, which may choose to run no test. Empty if there is none.
  std::string test_main;
};

// What `go list -test` says of the command's packages, as a list of objects with these fields. Throws Error.
Json go_list(const Job& job, const GoCommand& command, std::string_view fields, const Words& flags);

// Throws Error if Go cannot tell, as before 1.19. If `must_compile`, it also throws for a package that does not
// compile, and the run reuses what has been compiled.
std::vector<ListedPackage> go_packages(const Job& job, const GoCommand& command, bool must_compile);

}  // namespace smart_tests
