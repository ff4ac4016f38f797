#pragma once

#include <map>
#include <string>

#include "domain/kept_output.h"
#include "domain/rules.h"

namespace smart_tests {

// How `run` works a runner. `command` and `arguments` may hold {tests}, {tests_file} and {report}.
struct RunTemplate {
  std::vector<std::string> command;    // If the command line gives none.
  std::vector<std::string> arguments;  // Added to the command.
  std::vector<std::string> list;       // A command that prints what `subset` reads,
  std::vector<std::string> paths;      // or what `subset` takes as arguments.
  std::vector<std::string> reports;    // Files, folders or globs, besides {report}.

  std::string suite;  // Else the profile's name.

  // For `agent`.
  std::string folder;              // Where the command runs, below the root.
  std::vector<std::string> setup;  // A command that makes a fresh checkout ready.
};

// smart-tests.toml, at the root of the repository.
struct Settings {
  std::string default_branch;
  std::vector<std::string> required_suites;
  KeptOutput kept_output = KeptOutput::failures;
  Rules rules;
  std::map<std::string, Rules> suites;
  std::map<std::string, RunTemplate> runs;  // By profile.

  [[nodiscard]] const Rules& rules_for(const std::string& suite) const;
};

// The defaults if there is no file. Throws Error, with the line, for a wrong value or an unknown key.
Settings load_settings(const std::string& root);

}  // namespace smart_tests
