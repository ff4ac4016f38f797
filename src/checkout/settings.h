#pragma once

// Reads smart-tests.toml, at the root of the repository. docs/commands.md describes each setting.

#include <map>
#include <string>

#include "domain/kept_output.h"
#include "domain/rules.h"

namespace smart_tests {

constexpr const char* k_settings_file = "smart-tests.toml";

// How `run` calls a runner. `command` and `arguments` may hold {tests}, {tests_file} and {report}.
struct RunTemplate {
  std::vector<std::string> command;    // Used if the command line gives none.
  std::vector<std::string> arguments;  // Added to the command.
  std::vector<std::string> list;       // A command that lists the candidates, as `subset` reads them.
  std::vector<std::string> paths;      // In place of `list`, the paths that `subset` takes as arguments.
  std::vector<std::string> reports;    // Files, folders or globs, besides {report}.

  std::string suite;  // If empty, the suite is named after the profile.

  // Only `agent` uses these.
  std::string folder;                  // Where the command runs, below the root.
  std::vector<std::string> setup;      // A command that makes a fresh checkout ready.
  std::vector<std::string> base_urls;  // The sites that a trigger may send the tests to.
};

struct Settings {
  std::string default_branch;
  std::vector<std::string> required_suites;
  KeptOutput kept_output = KeptOutput::failures;
  Rules rules;
  std::map<std::string, Rules> suites;
  std::map<std::string, RunTemplate> runs;  // By profile.

  [[nodiscard]] const Rules& rules_for(const std::string& suite) const;
};

// Gives the defaults if there is no file. Throws Error, with the line, for a wrong value or an unknown key.
Settings load_settings(const std::string& root);

}  // namespace smart_tests
