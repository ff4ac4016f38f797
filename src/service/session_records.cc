#include "service/session_records.h"

#include "store/subsets.h"

namespace smart_tests {

SessionRecord record_of(Store store, const StoredSession& stored, Outputs outputs) {
  PlanCache plans(store);
  return {.session = stored.session,
          .subsets = subsets_of(store, stored.id, plans),
          .reports = reports_of(store, stored.id, Catalog(store, stored.suite), outputs)};
}

}  // namespace smart_tests
