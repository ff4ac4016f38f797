#include "service/session_records.h"

#include "store/marks.h"
#include "verdict/quarantine.h"

namespace smart_tests {

SessionRecord record_of(Store store, const StoredSession& stored, Outputs outputs, PlanCache& plans) {
  SessionRecord record{.session = stored.session,
                       .subsets = subsets_of(store, stored.id, plans),
                       .reports = reports_of(store, stored.id, Catalog(store, stored.suite), outputs)};
  add_past_quarantine(store, record);
  return record;
}

SessionRecord record_of(Store store, const StoredSession& stored, Outputs outputs) {
  PlanCache plans(store);
  return record_of(store, stored, outputs, plans);
}

void add_past_quarantine(Store store, SessionRecord& record) {
  std::optional<Quarantine> quarantine;
  for (auto& report : record.reports) {
    if (report.origin.upload != 0) continue;
    for (auto& result : report.cases) {
      if (result.status != Status::failed) continue;
      if (!quarantine) quarantine.emplace(all_marks(store), record.session.suite, record.session.started_at);
      result.quarantined = quarantine->covers(result.path);
    }
  }
}

}  // namespace smart_tests
