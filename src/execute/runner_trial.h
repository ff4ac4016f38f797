#pragma once

// Finds a command with which `run` can list a project's tests, by trying those that its files suggest.

#include <span>
#include <string>
#include <vector>

#include "setup/runner_guesses.h"

namespace smart_tests {

struct WorkingRunner {
  RunnerGuess guess;
  std::vector<std::string> command;
};

// Says what it tries, and how each try ends. No test runs. Throws Error if no command lists any.
WorkingRunner first_working_runner(std::span<const RunnerGuess> guesses);

}  // namespace smart_tests
