#pragma once

// The log of a suite's runs at one granularity. It is written as builds are learned.

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/run_log.h"
#include "store/store.h"

namespace smart_tests {

// Replaces any logged run with the same build and flavor.
void save_run(Store store, RowId granularity, const LoggedRun& run);

struct RunFilter {
  Instant from = std::numeric_limits<Instant>::min();
  Instant before = std::numeric_limits<Instant>::max();
  std::optional<std::string> line;
  bool results = true;
};

// Calls `take` with each run, newest first, until it returns false.
void for_each_run(Store store, RowId granularity, const RunFilter& filter,
                  const std::function<bool(const LoggedRun&)>& take);
std::vector<LoggedRun> runs_of_code(Store store, RowId granularity, std::string_view code);
std::optional<Instant> first_run_position(Store store, RowId granularity, Instant from);
std::optional<Instant> latest_run_position(Store store, RowId granularity);

}  // namespace smart_tests
