#pragma once

#include "base/arguments.h"
#include "select/steering.h"

namespace smart_tests {

class Context;

std::vector<OptionSpec> steering_options();

// --goal-spec replaces the goal, unless a --target, --time or --confidence is given too.
void read_steering(Context& context, Goal& goal, Steering& steering);

}  // namespace smart_tests
