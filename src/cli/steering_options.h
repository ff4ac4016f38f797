#pragma once

// The options of `subset` and `run` that steer a selection: strategies, tags, and rules that put tests first or leave
// them out.

#include "base/arguments.h"
#include "select/steering.h"

namespace smart_tests {

class Context;

std::vector<OptionSpec> steering_options();

// Reads these options into `steering`. --goal-spec also replaces `goal`, unless --target, --time or --confidence is
// given too.
void read_steering(Context& context, Goal& goal, Steering& steering);

}  // namespace smart_tests
