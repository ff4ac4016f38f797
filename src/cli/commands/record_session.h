#pragma once

// The part of `record session` that `run` uses too.

#include "base/arguments.h"
#include "service/service.h"

namespace smart_tests {

class Context;

std::vector<OptionSpec> session_options();

// Completes the session from the options of `session_options`, and records it. An empty build name means that the
// session has no build. In a dry run the returned id is 0.
SessionName start_session(Context& context, Session described);

// Does that for a session whose results another command will record.
SessionName open_session(Context& context, Session described);

}  // namespace smart_tests
