#include "service/embedded_service.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "service/archive.h"
#include "service/lookup.h"
#include "service/model_report.h"
#include "service/recording.h"
#include "service/subsetting.h"
#include "service/suite_history.h"
#include "store/attachments.h"
#include "store/commits.h"
#include "store/migrations.h"
#include "system/environment.h"

namespace smart_tests {
namespace {

// Puts each use case into one transaction.
class EmbeddedService final : public Service {
 public:
  explicit EmbeddedService(const std::string& file) : database_(open_sqlite(file)) { migrate(*database_, file); }

  WorkspaceInfo verify() override {
    database_->transact(Access::write, [] {});
    return {.organization = "local", .workspace = "default"};
  }

  std::vector<std::string> missing_commits(std::span<const std::string> hashes) override {
    return in(Access::read, [&](Store store) {
      std::vector<std::string> missing;
      std::ranges::copy_if(hashes, std::back_inserter(missing),
                           [&](const auto& hash) { return !has_whole_commit(store, hash); });
      return missing;
    });
  }

  std::size_t record_commits(std::span<const Commit> commits) override {
    return in(Access::write, [&](Store store) {
      return std::ranges::count_if(commits, [&](const Commit& commit) { return save_commit(store, commit); });
    });
  }

  void record_build(const Build& build) override {
    in(Access::write, [&](Store store) { return add_build(store, build); });
  }

  Build find_build(const std::string& name) override {
    return in(Access::read, [&](Store store) { return load_build(store, require_build(store, name)); });
  }

  std::vector<std::string> full_run_commits(const Session& session) override {
    return in(Access::write, [&](Store store) { return fully_tested_commits(store, session); });
  }

  SessionName record_session(const NewSession& request) override {
    return in(Access::write, [&](Store store) { return add_session(store, request); });
  }

  Session find_session(const SessionName& name) override {
    return in(Access::read, [&](Store store) { return require_session(store, name).session; });
  }

  std::vector<TestPath> previous_tests(const SessionName& name, std::size_t depth) override {
    return in(Access::write,
              [&](Store store) { return tests_seen_before(store, require_session(store, name), depth); });
  }

  Candidates candidates_of(const SessionName& name) override {
    return in(Access::read, [&](Store store) { return candidates_for(store, require_session(store, name)); });
  }

  SubsetAnswer subset(const SubsetRequest& request) override {
    return in(Access::write, [&](Store store) { return answer_request(store, request); });
  }

  SubsetAnswer split_subset(PublicId id, const Split& split) override {
    return in(Access::write, [&](Store store) { return answer_split(store, id, split); });
  }

  SubsetDetails find_subset(PublicId id) override {
    return in(Access::read, [&](Store store) {
      auto stored = require_subset(store, id);
      return SubsetDetails{.subset = std::move(stored.subset), .session = load_session(store, stored.session).session};
    });
  }

  UploadReceipt record_tests(const Upload& upload) override {
    return in(Access::write, [&](Store store) { return add_upload(store, upload); });
  }

  void record_attachments(const SessionName& name, std::span<const Attachment> attachments) override {
    in(Access::write, [&](Store store) {
      const RowId session = require_session(store, name).id;
      for (const auto& attachment : attachments) save_attachment(store, session, attachment);
      return session;
    });
  }

  SessionStats session_stats(const StatsQuestion& question) override {
    return in(Access::read, [&](Store store) {
      SessionStats stats;
      for_each_timed_session(store, now() - (std::min<std::int64_t>(question.days, 100'000) * 86'400'000),
                             [&](const Session& session, Micros time) {
                               if (std::ranges::includes(session.flavors, question.flavors))
                                 stats = {.count = stats.count + 1, .time = stats.time + time};
                             });
      return stats;
    });
  }

  std::vector<std::string> suites() override { return in(Access::read, suite_names); }

  std::size_t count_sessions(const std::string& suite) override {
    return in(Access::read, [&](Store store) { return session_count(store, find_suite(store, suite).value_or(0)); });
  }

  std::vector<ModelReport> inspect_models(const ModelQuestion& question) override {
    return in(Access::write, [&](Store store) { return model_reports(store, question); });
  }

  void export_sessions(const ExportFilter& filter, const RecordSink& sink) override {
    database_->transact(Access::read, [&] { export_records({.database = *database_}, filter, sink); });
  }

  ImportCounts import_sessions(const RecordSource& source) override {
    return in(Access::write, [&](Store store) { return import_records(store, source); });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work, Store> in(Access access, const Work& work) {
    std::invoke_result_t<Work, Store> result{};
    database_->transact(access, [&] { result = work(Store{.database = *database_}); });
    return result;
  }

  std::unique_ptr<Database> database_;
};

}  // namespace

std::string store_file(const std::string& home) {
  return home + "/store.sqlite3";
}

std::unique_ptr<Service> open_embedded_service(const std::string& home) {
  if (home.empty()) return std::make_unique<EmbeddedService>(":memory:");
  std::error_code error;
  std::filesystem::create_directories(home, error);
  if (error) throw StoreError("{}: cannot create the store: {}", home, error.message());
  return std::make_unique<EmbeddedService>(store_file(home));
}

}  // namespace smart_tests
