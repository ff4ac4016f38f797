#include "service/pruning.h"

#include <set>

#include "base/sorted.h"
#include "service/suite_history.h"
#include "store/builds.h"
#include "store/pruning.h"
#include "store/reports.h"
#include "store/sessions.h"

namespace smart_tests {

PruneCounts prune_before(Store store, Instant time, bool dry_run) {
  auto builds = builds_before(store, time);
  sort_unique(builds);
  PruneCounts counts{.builds = builds.size()};
  std::set<RowId> suites;
  for (const RowId build : builds) {
    for (const auto& stored : sessions_of(store, build)) {
      ++counts.sessions;
      if (has_reports(store, stored.id)) suites.insert(stored.suite);
    }
  }
  if (dry_run) return counts;

  store.has_learner = false;  // No request may see a history without its latest builds.
  for (const RowId suite : suites) SuiteHistory(store, suite).settle(builds);
  delete_builds(store, builds);
  delete_leftovers(store, time);
  for (const RowId suite : suites) SuiteHistory(store, suite).learn_all();
  return counts;
}

}  // namespace smart_tests
