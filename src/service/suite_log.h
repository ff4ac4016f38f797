#pragma once

// Reads a suite's log of runs, at the granularity that it last used.

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "service/calls/health.h"
#include "store/catalog.h"
#include "store/checkpoints.h"
#include "store/runs.h"

namespace smart_tests {

class SuiteLog {
 public:
  // Returns nothing if the suite is unknown, or has no results.
  static std::optional<SuiteLog> open(Store store, const std::string& suite);

  [[nodiscard]] const Granularity& granularity() const { return granularity_.granularity; }
  Catalog& catalog();
  [[nodiscard]] std::optional<Instant> latest() const { return latest_run_position(store_, granularity_.id); }

  void for_each(const RunFilter& filter, const std::function<void(const LoggedRun&)>& take) const;
  [[nodiscard]] HealthTally tally(const RunFilter& filter) const;
  [[nodiscard]] std::optional<LoggedRun> run_of(const Session& session, RowId build) const;

 private:
  SuiteLog(Store store, RowId suite, StoredGranularity granularity)
      : store_(store), suite_(suite), granularity_(std::move(granularity)) {}

  Store store_;
  RowId suite_;
  StoredGranularity granularity_;
  std::shared_ptr<Catalog> catalog_;
};

RunFilter filter_for(const Period& period, Instant latest_run);

}  // namespace smart_tests
