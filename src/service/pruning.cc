#include "service/pruning.h"

#include <map>

#include "service/suite_history.h"
#include "store/builds.h"
#include "store/pruning.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {

PruneCounts prune_before(Store store, Instant time, bool dry_run) {
  const auto builds = builds_before(store, time);
  PruneCounts counts{.builds = builds.size()};
  std::map<RowId, Instant> last_pruned;  // By suite.
  for (const RowId build : builds) {
    for (const auto& stored : sessions_of(store, build)) {
      ++counts.sessions;
      if (has_reports(store, stored.id)) last_pruned[stored.suite] = stored.session.build.position;
    }
  }
  if (dry_run) return counts;
  for (const auto& [suite, position] : last_pruned) SuiteHistory(store, suite).settle_through(position);
  delete_builds(store, builds);
  delete_leftovers(store, time);
  return counts;
}

}  // namespace smart_tests
