#pragma once

#include <vector>

#include "verdict/verdict.h"
#include "verdict/workers.h"

namespace smart_tests {

// What is wrong with the way in which runners ended, and that no retry has made good: a report that cannot be read, a
// stop before the last test, or an exit code that excused failures do not wholly explain.
std::vector<Problem> ending_problems(const Workers& workers);

}  // namespace smart_tests
