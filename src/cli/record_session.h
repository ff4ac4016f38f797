#pragma once

#include "base/arguments.h"
#include "service/service.h"

namespace smart_tests {

class Context;

std::vector<OptionSpec> session_options();

// As `session_options` describe it. An empty `build` means none. In a dry run the id is 0.
SessionName start_session(Context& context, const std::string& build, const std::string& suite);

}  // namespace smart_tests
