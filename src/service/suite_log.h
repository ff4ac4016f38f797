#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "service/health_questions.h"
#include "store/catalog.h"
#include "store/checkpoints.h"
#include "store/runs.h"

namespace smart_tests {

// Reads a suite's log of runs, at the altitude that it last used.
class SuiteLog {
 public:
  // Nothing if the suite is unknown, or has no results.
  static std::optional<SuiteLog> open(Store store, const std::string& suite);

  [[nodiscard]] const Altitude& altitude() const { return altitude_.altitude; }
  Catalog& catalog();
  [[nodiscard]] std::optional<Instant> latest() const { return latest_run_position(store_, altitude_.id); }

  void for_each(const RunFilter& filter, const std::function<void(const LoggedRun&)>& take) const;
  [[nodiscard]] HealthTally tally(const RunFilter& filter) const;
  [[nodiscard]] std::optional<LoggedRun> run_of(const Session& session, RowId build) const;

 private:
  SuiteLog(Store store, RowId suite, StoredAltitude altitude)
      : store_(store), suite_(suite), altitude_(std::move(altitude)) {}

  Store store_;
  RowId suite_;
  StoredAltitude altitude_;
  std::shared_ptr<Catalog> catalog_;
};

RunFilter filter_for(const Period& period, Instant latest_run);

}  // namespace smart_tests
