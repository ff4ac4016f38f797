#pragma once

#include <span>

#include "cli/context.h"

namespace smart_tests {

// Records the recent commits of these repositories that the store lacks. Takes --max-days from the command line.
void collect_commits(Context& context, std::span<const Repository> repositories);

}  // namespace smart_tests
