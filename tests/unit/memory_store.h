#pragma once

#include "service/archive.h"
#include "service/recording.h"
#include "service/suite_history.h"
#include "store/migrations.h"

namespace smart_tests {

class MemoryStore {
 public:
  MemoryStore() { migrate(*database_, "memory"); }

  [[nodiscard]] Store store() const { return {.database = *database_}; }

  [[nodiscard]] SessionName start(const SessionRecord& record) const {
    add_build(store(), record.session.build);
    return add_session(store(), {.session = record.session, .timestamp = record.session.started_at});
  }

  void upload(const SessionName& session, Report report) const {
    report.digest = content_digest(report);
    add_upload(store(), {.session = session, .depth = 1, .reports = {std::move(report)}});
  }

  [[nodiscard]] std::string history() const {
    return SuiteHistory(store(), ensure_suite(store(), "unit")).at({}).packed();
  }

  void spoil_results() const { database_->run_script("UPDATE reports SET packed_results = x'00'"); }

  [[nodiscard]] std::vector<SessionRecord> exported() const {
    std::vector<SessionRecord> records;
    export_records(store(), {}, [&](SessionRecord record) { records.push_back(std::move(record)); });
    return records;
  }

  void import(std::vector<SessionRecord> records) const {
    auto next = records.begin();
    import_records(store(), [&] { return next == records.end() ? std::nullopt : std::optional(std::move(*next++)); });
  }

 private:
  std::unique_ptr<Database> database_ = open_sqlite(":memory:");
};

}  // namespace smart_tests
