#pragma once

// Guesses from a project's files how its tests are run, and what CI has to install for them.

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace smart_tests {

// What a pipeline needs before it can run the tests.
struct Toolchain {
  std::string action;        // The GitHub Action that provides the language, or empty.
  std::string action_input;  // Its `with`, as a YAML map on one line.
  std::string image;         // A container image that has the language, Git and curl.
  std::string install;       // A shell command that installs the project's dependencies, or empty.
};

struct RunnerGuess {
  std::string profile;
  std::vector<std::vector<std::string>> commands;  // To be tried in this order.
  Toolchain toolchain;
};

// The files at and below the project's folder, by their paths from there.
struct ProjectFiles {
  std::span<const std::string> paths;  // Sorted.
  std::function<std::string(const std::string& path)> text_of;
};

// The likeliest comes first.
std::vector<RunnerGuess> guess_runners(const ProjectFiles& files);

}  // namespace smart_tests
