#include "service/suite_log.h"

#include "base/error.h"
#include "store/sessions.h"

namespace smart_tests {

std::optional<SuiteLog> SuiteLog::open(Store store, const std::string& suite) {
  const RowId id = find_suite(store, suite).value_or(0);
  auto granularities = granularities_of(store, id);
  if (granularities.empty()) return std::nullopt;
  SuiteLog log(store, id, std::move(granularities.front()));
  return log.latest() ? std::optional(std::move(log)) : std::nullopt;
}

Catalog& SuiteLog::catalog() {
  if (!catalog_) catalog_ = std::make_shared<Catalog>(store_, suite_);
  return *catalog_;
}

void SuiteLog::for_each(const RunFilter& filter, const std::function<void(const LoggedRun&)>& take) const {
  walk(filter, [&](const LoggedRun& run) {
    take(run);
    return true;
  });
}

HealthTally SuiteLog::tally(const RunFilter& filter) const {
  HealthTally tally;
  for_each(filter, [&](const LoggedRun& run) { tally.add(run); });
  return tally;
}

std::optional<LoggedRun> SuiteLog::run_of(const Session& session, RowId build) const {
  std::optional<LoggedRun> found;
  for_each({.from = session.build.position, .before = session.build.position + 1}, [&](const LoggedRun& run) {
    if (run.build == build && run.flavor == flavor_label(session.flavors)) found = run;
  });
  return found;
}

RunFilter filter_for(const Period& period, Instant latest_run) {
  if (period.days < 1 || period.days > k_longest_period)
    throw Error("a period must be from 1 to {} days", k_longest_period);
  const Instant before = period.before.value_or(((latest_run / k_day) + 1) * k_day);
  return {.from = period.from.value_or(before - (period.days * k_day)), .before = before};
}

}  // namespace smart_tests
