#pragma once

// The common base of the profiles that select whole files.

#include "runners/profile.h"

namespace smart_tests {

struct FileRunner {
  std::string name;
  std::string help;
  // Globs for the names of test files in a folder. If empty, tests come only as a list.
  std::vector<std::string> masks;
  std::string nothing;  // The arguments that make the runner run no test, one on each line.
};

// Returns a profile that prints one file on each line, and identifies a result with `path_in_file`.
Profile files_profile(FileRunner runner);

}  // namespace smart_tests
