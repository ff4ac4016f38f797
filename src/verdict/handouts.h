#pragma once

// Compares the tests that a run's subsets selected and handed to workers with the results that came back.

#include <string>
#include <vector>

#include "verdict/verdict.h"
#include "verdict/workers.h"

namespace smart_tests {

struct HandoutCheck {
  std::vector<TestPath> missing;  // Sorted. Tests that had to run, and have no result.
  // Sorted. Files of a loose list that have never had a result. They may hold no tests.
  std::vector<TestPath> never_reported;
  std::vector<Problem> problems;  // Sessions that have not reported, and bins that have not asked for their tests.
};

// `label` names the run in messages.
HandoutCheck check_handouts(const Workers& workers, LedgerScope extent, const std::string& label);

// Whether a candidate was neither handed out nor run anyway, so that the run is only a part of the suite.
bool leaves_tests_out(const Workers& workers);

}  // namespace smart_tests
