#pragma once

// Works out which words the runner gets when the command is `npm test`, or its like in Yarn or pnpm.

#include "domain/json.h"
#include "runners/driver.h"

namespace smart_tests {

struct ScriptCall {
  Words names;      // The names of the scripts that lead to the runner, the outermost first.
  Words script;     // The words from package.json, which we cannot edit. Empty if the command calls no script.
  Words arguments;  // The words that the command adds to the script, or the whole command if it calls no script.
  bool passes_options = true;  // False if a package manager on the way would keep added options for itself.

  [[nodiscard]] Words words() const;
};

// Throws UnsupportedCommand if a script does more than call one program, since listing the tests would repeat the rest.
ScriptCall script_call(const Words& command);
// Like `script_call`, but where that would throw, the command is treated as calling no script.
ScriptCall script_call_if_known(const Words& command);

// The `scripts` of the package.json in the current folder, or null.
Json package_scripts();

bool is_package_manager(const std::string& word);

// Rewrites the command so that options added at its end reach the script. npm keeps those before a -- for itself, and
// `pnpm test`, unlike `pnpm run test`, keeps them all.
Words ready_for_options(Words command);

}  // namespace smart_tests
