#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domain/run_log.h"
#include "store/store.h"

namespace smart_tests {

// The log of a suite's runs at one altitude. It is written as builds are learned.

// Replaces the one of its build and flavor.
void save_run(Store store, RowId altitude, const LoggedRun& run);

struct RunFilter {
  Instant from = std::numeric_limits<Instant>::min();
  Instant before = std::numeric_limits<Instant>::max();
  std::optional<std::string> line;
  bool results = true;
};

// Newest first, until `take` returns false.
void for_each_run(Store store, RowId altitude, const RunFilter& filter,
                  const std::function<bool(const LoggedRun&)>& take);
std::vector<LoggedRun> runs_of_code(Store store, RowId altitude, std::string_view code);
std::optional<Instant> latest_run_position(Store store, RowId altitude);

}  // namespace smart_tests
