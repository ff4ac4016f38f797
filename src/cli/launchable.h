#pragma once

// Lets a pipeline that was written for `launchable` 1.x run unchanged. Its spellings are translated here into those of
// our commands, which know nothing of them.

#include <string_view>

#include "cli/command.h"
#include "cli/parser.h"

namespace smart_tests {

// Adds the options and the command name that only 1.x has. The help does not show them.
Command with_launchable_spellings(Command root);

// Translates the arguments and the variables, and carries out the command. `program` is the name that it was called by.
int run_translated(Invocation invocation, std::string_view program);

}  // namespace smart_tests
