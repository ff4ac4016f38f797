#pragma once

#include "runners/profile.h"

// What the profiles that select whole files start from.
namespace smart_tests {

struct FileRunner {
  std::string name;
  std::string help;
  std::vector<std::string> masks;  // Of the test files in a folder. With none, it takes only a list.
  std::string nothing;             // The arguments, a line each, that make it run no test.
};

// Prints a file on each line, and records `path_in_file`.
Profile files_profile(FileRunner runner);

}  // namespace smart_tests
