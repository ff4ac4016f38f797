#pragma once

#include <string>

#include "domain/build.h"

namespace smart_tests {

class Context;

// The checkout as the options of `record build` describe it, with its commits recorded. It has no name yet.
Build describe_build(Context& context);

}  // namespace smart_tests
