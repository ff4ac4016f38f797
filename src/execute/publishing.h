#pragma once

// Shows a build's report where its pull request is reviewed: in a comment, and on GitHub also in the job's summary and
// at the failing lines.

#include <string>

#include "verdict/verdict.h"

namespace smart_tests {

class Context;

// It only warns of what it cannot do, since the gate alone decides whether the job fails.
void publish(Context& context, const std::string& markdown, const Verdict& verdict);

}  // namespace smart_tests
