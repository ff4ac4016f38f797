#pragma once

#include "domain/json.h"
#include "drivers/driver.h"

// Sees through `npm test`, and the like of Yarn and pnpm, to the words that the runner gets.
namespace smart_tests {

struct ScriptCall {
  Words names;      // Of the scripts that lead to the runner, the outermost first.
  Words script;     // From package.json, so they cannot be edited. There are none if the command calls no script.
  Words arguments;  // From the command, which is all of it if there is no script.
  bool passes_options = true;  // It does not if a package manager on the way keeps them.

  [[nodiscard]] Words words() const;
};

// Throws UnsupportedCommand if a script does more than call one program, since listing the tests would repeat the rest.
ScriptCall script_call(const Words& command);
// The same, but a script that cannot be seen through counts as no script.
ScriptCall script_call_if_known(const Words& command);

// The `scripts` of the package.json in the current folder, or null.
Json package_scripts();

bool is_package_manager(const std::string& word);

// npm keeps the options before a -- for itself, and so does `pnpm test`, unlike `pnpm run test`.
Words ready_for_options(Words command);

}  // namespace smart_tests
