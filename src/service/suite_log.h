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

  [[nodiscard]] std::optional<Instant> first_from(Instant time) const {
    return first_run_position(store_, granularity_.id, time);
  }
  // Goes back through the runs until `take` returns false.
  void walk(const RunFilter& filter, const std::function<bool(const LoggedRun&)>& take) const {
    for_each_run(store_, granularity_.id, filter, take);
  }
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

constexpr std::int64_t k_longest_period = 3660;  // In days.

// It is 0 for a run that was imported without a time.
inline Instant time_of(const LoggedRun& run) {
  return run.summary.is_undated || !is_dated(run.position) ? 0 : run.position;
}

RunFilter filter_for(const Period& period, Instant latest_run);

}  // namespace smart_tests
