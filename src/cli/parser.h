#pragma once

// Parses the command line against the tree of commands, and makes the help.

#include <span>

#include "cli/command.h"

namespace smart_tests {

struct Invocation {
  Arguments arguments;
  int (*run)(Context&) = nullptr;  // Null if there is only `text` to print.
  std::string text;                // The help or the version.
  int exit_code = 0;
};

// Throws Error for a word that the command does not take.
Invocation parse_command_line(const Command& root, std::span<char*> words);

}  // namespace smart_tests
