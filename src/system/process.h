#pragma once

// Runs a helper program, such as Git, to its end and captures its output.

#include <string>
#include <string_view>
#include <vector>

namespace smart_tests {

struct ProcessResult {
  int exit_code = 0;  // 128 + the signal, if one ended it; 127 if it could not be started.
  std::string output;
  std::string errors;
};

// Runs a program from PATH, with no shell. `variables` are NAME=VALUE to set, or a bare NAME to unset.
ProcessResult run_process(std::vector<std::string> command, std::string_view input = {},
                          std::vector<std::string> variables = {});

}  // namespace smart_tests
