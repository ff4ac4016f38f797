#pragma once

// Records commits and sessions, with what the checkout tells of them. A dry run only shows the requests.

#include <span>

#include "execute/context.h"

namespace smart_tests {

void record_commits(Context& context, std::span<const Commit> commits);
// Records the recent commits of these repositories that the store lacks. It takes --max-days from the command line.
void collect_commits(Context& context, std::span<const Repository> repositories);

// Works out the session's change, and records the session. An empty build name means that the session has no build. In
// a dry run the returned id is 0.
SessionName record_session(Context& context, NewSession request);

}  // namespace smart_tests
