#pragma once

#include "drivers/driver.h"

// Sees through `npm test`, and the like of Yarn and pnpm, to the words that the runner gets.
namespace smart_tests {

struct ScriptCall {
  Words script;     // From package.json, so they cannot be edited. There are none if the command calls no script.
  Words arguments;  // From the command, which is all of it if there is no script.
  bool passes_options = true;  // It does not if a package manager on the way keeps them.

  [[nodiscard]] Words words() const;
};

// Throws UnsupportedCommand if a script does more than call one program, since listing the tests would repeat the rest.
ScriptCall script_call(const Words& command);

// npm keeps the options before a -- for itself, and so does `pnpm test`, unlike `pnpm run test`.
Words ready_for_options(Words command);

}  // namespace smart_tests
