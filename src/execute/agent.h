#pragma once

// An agent takes the jobs of triggered runs from the service, and runs them in a clone of its own.

#include "execute/context.h"

namespace smart_tests {

// Takes and runs jobs until a signal arrives, or only one job with --once. The agent keeps its clone in `folder`.
void serve_as_agent(Context& context, const std::string& folder);

}  // namespace smart_tests
