#pragma once

// Checks how each call of a runner ended.

#include <vector>

#include "verdict/verdict.h"
#include "verdict/workers.h"

namespace smart_tests {

// Gives the problems that no retry has resolved: a report that cannot be read, a stop before the last test, or an exit
// code that excused failures do not wholly explain.
std::vector<Problem> ending_problems(const Workers& workers);

}  // namespace smart_tests
