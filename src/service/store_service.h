#pragma once

#include <map>

#include "service/service.h"
#include "store/store.h"

namespace smart_tests {

// The use cases on one workspace of a database. What each writes is all or nothing.
class StoreService final : public Service {
 public:
  explicit StoreService(Store store) : store_(store) {}
  StoreService(std::unique_ptr<Database> database, RowId workspace)
      : owned_(std::move(database)), store_{.database = *owned_, .workspace = workspace} {}

  WorkspaceInfo verify() override;
  std::vector<std::string> missing_commits(std::span<const std::string> hashes) override;
  std::size_t record_commits(std::span<const Commit> commits) override;
  void record_build(const Build& build) override;
  Build find_build(const std::string& name) override;
  void set_alias(const std::string& alias, const std::string& build) override;
  std::vector<Alias> aliases(const std::string& pattern) override;
  std::vector<std::string> full_run_commits(const Session& session) override;
  SessionName record_session(const NewSession& request) override;
  Session find_session(const SessionName& name) override;
  std::vector<TestPath> previous_tests(const SessionName& name, std::size_t depth) override;
  Candidates candidates_of(const SessionName& name) override;
  SubsetAnswer subset(const SubsetRequest& request) override;
  SubsetAnswer split_subset(PublicId id, const Split& split) override;
  SubsetDetails find_subset(PublicId id) override;
  UploadReceipt record_tests(Upload upload) override;
  void record_attachments(const SessionName& name, std::span<const Attachment> attachments) override;
  SessionStats session_stats(const StatsQuestion& question) override;
  std::vector<std::string> suites() override;
  std::size_t count_sessions(const std::string& suite) override;
  std::vector<ModelReport> inspect_models(const ModelQuestion& question) override;
  void export_sessions(const ExportFilter& filter, const RecordSink& sink) override;
  ImportCounts import_sessions(const RecordSource& source) override;
  std::string create_token(Scope scope, const std::string& label) override;
  std::vector<TokenInfo> tokens() override;
  void revoke_token(const std::string& id) override;

  std::vector<Mark> marks() override;
  void put_marks(std::span<const Mark> marks) override;
  void remove_marks(std::span<const Mark> marks) override;
  std::vector<Mark> reported_tags() override;
  std::optional<SourceMap> stored_source_map(const std::string& suite) override;
  void record_source_map(const std::string& suite, const SourceMap& map) override;
  std::optional<AgentJob> take_job(const AgentCall& call) override;
  bool report_job(const JobReport& report) override;
  Verdict gate(const GateQuestion& question) override;
  SessionReport session_report(PublicId session) override;
  std::vector<FlakeSuspect> flake_suspects(PublicId session, Thoroughness thoroughness) override;
  HealthList test_health(const HealthQuestion& question) override;
  ResultList test_results(const ResultQuestion& question) override;
  std::vector<Trends> trends(const std::optional<std::string>& suite, const Period& period) override;
  WorkspaceSettings settings() override;
  void configure(const WorkspaceSettings& settings) override;
  [[nodiscard]] RowId workspace() const { return store_.workspace; }
  PruneCounts prune(Instant before, bool dry_run) override;
  // For a store with a learner: a short step of learning. False if there was nothing to learn.
  bool learn_more();

  // Does `work` and keeps its answer, in one transaction; or gives the answer that this request has had.
  std::string once(const std::string& request, const std::function<std::string()>& work);

  // For the use cases that only a server has.
  template <typename Work>
  std::invoke_result_t<Work, Store> in(Access access, const Work& work) {
    if constexpr (std::is_void_v<std::invoke_result_t<Work, Store>>) {
      store_.database.transact(access, store_.workspace, [&] { work(store_); });
    } else {
      std::invoke_result_t<Work, Store> result{};
      store_.database.transact(access, store_.workspace, [&] { result = work(store_); });
      return result;
    }
  }

  // Reads, once the log of runs has caught up with the uploads.
  template <typename Work>
  std::invoke_result_t<Work, Store> learned(const Work& work) {
    catch_up();
    return in(Access::read, [&](Store store) {
      store.read_only = true;
      return work(store);
    });
  }

 private:
  void catch_up();

  std::unique_ptr<Database> owned_;
  Store store_;
};

}  // namespace smart_tests
