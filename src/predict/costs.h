#pragma once

// Learns and estimates the costs that no single test has: the runner's start, and the loads of files, classes and
// packages. predict/durations.h has the tests' own times.

#include <span>
#include <vector>

#include "domain/costs.h"
#include "domain/run.h"
#include "predict/history.h"

namespace smart_tests {

void learn_costs(History& history, FlavorIndex flavor, const Run& run, bool is_full);

// It leaves `full_run` unknown if there are clearly fewer `candidates` than a full run has, as when the command names
// one folder. What the user has left out is no saving of ours.
RunnerSpeed runner_speed(const History& history, std::string_view flavor, std::size_t candidates);

struct ExpectedLoads {
  std::vector<SharedLoad> loads;
  std::vector<LoadNumber> of_candidates;  // Empty if there are no loads.
};

// The loads of the sorted candidates. A file or package that has not been timed gets the median of the others.
ExpectedLoads expected_loads(const History& history, std::span<const TestPath> candidates, std::string_view flavor);

// Gives each test's chance of failing for each second that it adds to a run. The best tests of a file share its load,
// and all get the figure that they have together. The others count only their own `seconds`, since the file is loaded
// by the time that they are taken. No load is due for the file of a test that `runs_anyway`.
std::vector<double> chances_per_second(std::span<const double> chances, std::vector<double> seconds,
                                       const ExpectedLoads& expected, const std::vector<bool>& runs_anyway);

}  // namespace smart_tests
