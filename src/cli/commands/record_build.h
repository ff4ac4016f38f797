#pragma once

// The part of `record build` that `run` uses too.

#include <string>

#include "domain/build.h"

namespace smart_tests {

class Context;

// Describes the checkout as a build, according to the options of `record build`, and records its commits. The caller
// gives the build its name.
Build describe_build(Context& context);

}  // namespace smart_tests
