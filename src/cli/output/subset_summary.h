#pragma once

// The summary of a selection that `subset`, `split-subset` and `run` show.

#include "base/arguments.h"
#include "select/answer.h"

namespace smart_tests {

class Context;

// Says on standard error what was selected and why, and writes the same to the --summary file.
void summarise(const SubsetAnswer& answer, const Session& session, const Context& context);

}  // namespace smart_tests
