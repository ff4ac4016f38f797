#pragma once

// What the drivers of Jest, Vitest, Mocha and Playwright share: finding the runner behind npx or a package script,
// checking that it can be driven, and adding options to it.

#include "runners/javascript/package_scripts.h"

namespace smart_tests {

// A runner that is installed as a Node package, and that takes our options after its own.
struct JavaScriptRunner {
  std::string name;
  std::string package;
  std::string oldest_version;
  Words programs;     // The runner's own names, and those of programs that hand it all their arguments.
  Words other_modes;  // Options that make the runner do something other than run the tests once.

  // Call it before the listing. Throws UnsupportedCommand if the command cannot be driven.
  void prepare(Job& job) const;
  // The words that follow the runner's name, in the script and in the command.
  [[nodiscard]] Words arguments_in(const Words& command) const;
  [[nodiscard]] Words with_ours(const Words& command, const Words& options) const;
};

// Whether one of the words is this option, alone or with a value other than false.
bool has_option(const Words& words, std::string_view name);

}  // namespace smart_tests
