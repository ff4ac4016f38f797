#pragma once

#include "base/arguments.h"
#include "service/service.h"

namespace smart_tests {

class Context;

std::vector<OptionSpec> session_options();

// With what `session_options` add to it. An empty name for its build means none. In a dry run the id is 0.
SessionName start_session(Context& context, Session described);

}  // namespace smart_tests
