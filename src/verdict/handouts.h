#pragma once

#include <string>
#include <vector>

#include "verdict/verdict.h"
#include "verdict/workers.h"

namespace smart_tests {

// What a run's subsets promised, held against its results.
struct HandoutCheck {
  std::vector<TestPath> missing;  // Sorted, as is the next.
  std::vector<TestPath> unheard;  // Files of a loose list with no result, now or ever. They may hold no tests.
  std::vector<Problem> problems;  // Sessions that have not reported, and bins that have not asked for their tests.
};

// `label` names the run in messages.
HandoutCheck check_handouts(const Workers& workers, Extent extent, const std::string& label);

// Whether a candidate was neither handed out nor run anyway, so that the run is only a part of the suite.
bool leaves_tests_out(const Workers& workers);

}  // namespace smart_tests
