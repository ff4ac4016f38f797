#pragma once

// What it costs to run some tests. The cost has three parts, which predict/costs.h learns: the runner's start, a load
// for each file, class or package that is touched, and each test's own time.

#include <cstdint>
#include <span>
#include <vector>

#include "base/describe.h"
#include "base/time.h"

namespace smart_tests {

// A place in a list of SharedLoad, counting from 1. 0 stands for none.
using LoadNumber = std::uint32_t;

// The expected time to load a file, class or package. A worker pays it once, if it runs any test there.
struct SharedLoad {
  Micros time = 0;
  LoadNumber outer = 0;  // The load of the file that holds this class. It comes earlier in the list.
};
DESCRIBE_FIELDS(SharedLoad, time, outer);

// How a suite's work turns into time on the clock.
struct RunnerSpeed {
  Micros start = 0;          // What a worker takes besides loading and running tests, our own work included.
  double parallelism = 1;    // How many seconds of work the runner does in a second.
  Micros full_run = 0;       // What the runner took in recent full runs, or 0 if `run` has timed none.
  bool is_untraced = false;  // Those runs recorded no traces.
};
DESCRIBE_FIELDS(RunnerSpeed, start, parallelism, full_run, is_untraced);

// Keeps track of the loads that one worker has paid for.
class PaidLoads {
 public:
  explicit PaidLoads(std::span<const SharedLoad> loads) : loads_(loads), is_paid_(loads.size()) {}

  // What the worker has yet to pay before it can run a test with this load.
  [[nodiscard]] Micros due(LoadNumber load) const;
  // Returns what was due.
  Micros pay(LoadNumber load);

 private:
  std::span<const SharedLoad> loads_;
  std::vector<bool> is_paid_;
};

}  // namespace smart_tests
