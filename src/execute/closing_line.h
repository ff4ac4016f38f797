#pragma once

// The last line of `run`: the verdict, the time taken and saved, and where to see more.

#include "execute/test_run.h"
#include "verdict/verdict.h"

namespace smart_tests {

std::string closing_line(const TestRun& run, const Verdict& verdict);

}  // namespace smart_tests
