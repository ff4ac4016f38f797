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
  std::string build;         // One that has to follow each edit, or empty.
};

struct RunnerGuess {
  std::string profile;
  std::vector<std::vector<std::string>> commands;  // To be tried in this order.
  Toolchain toolchain;
  std::size_t test_files = 0;         // How many files look like its tests.
  std::vector<std::string> left_out;  // What the project's `test` script does besides.
};

// The files at and below the project's folder, by their paths from there.
struct ProjectFiles {
  std::span<const std::string> paths;  // Sorted.
  std::function<std::string(const std::string& path)> text_of;
  std::function<bool(const std::string& path)> exists;  // It also sees files that Git ignores.
  std::size_t depth = 0;                                // How far the folder is below the repository's root.
};

// The likeliest comes first. A `named` profile is the only one guessed, even if no file suggests it.
std::vector<RunnerGuess> guess_runners(const ProjectFiles& files, const std::string& named);

// Has the pipeline create the virtual environment that a command lies in.
Toolchain toolchain_for(const RunnerGuess& guess, std::span<const std::string> command);

// The folders below with a go.mod or a `test` script of their own, whose tests a command at the top may not reach.
std::vector<std::string> inner_projects(const ProjectFiles& files);

}  // namespace smart_tests
