#include "client/remote_service.h"

#include "client/waiting_uploads.h"
#include "service/lookup.h"
#include "system/environment.h"
#include "system/scratch_folder.h"
#include "wire/history_file.h"
#include "wire/native_codec.h"

namespace smart_tests {
namespace {

// In seconds. The first call of every command is a quick one, so a server that hangs is found out soon.
constexpr int k_quick = 10;
constexpr int k_ranking = 120;
constexpr int k_bulk = 600;

ServerCall call_of(const char* name, int patience, const auto&... arguments) {
  Json list = Json::array();
  (list.push_back(write(arguments)), ...);
  return {.name = name, .arguments = json_text(list), .patience = patience};
}

class RemoteService final : public Service {
 public:
  explicit RemoteService(ServerSettings settings) : connection_(std::move(settings)) {}

  WorkspaceInfo verify() override { return ask<WorkspaceInfo>(call_of("verify", k_quick)); }

  std::vector<std::string> missing_commits(std::span<const std::string> hashes) override {
    return ask<std::vector<std::string>>(call_of("missing-commits", k_quick, hashes));
  }

  std::size_t record_commits(std::span<const Commit> commits) override {
    return ask<std::size_t>(call_of("commits", k_ranking, commits));
  }

  void record_build(const Build& build) override {
    // If it has to wait, it must keep its place in the history.
    Build dated = build;
    if (!dated.time) dated.time = now();
    send_or_keep(call_of("builds", k_quick, build), call_of("builds", k_quick, dated));
  }

  Build find_build(const std::string& name) override { return ask<Build>(call_of("find-build", k_quick, name)); }

  void set_alias(const std::string& alias, const std::string& build) override {
    connection_.call(call_of("alias", k_quick, alias, build));
  }

  std::vector<Alias> aliases(const std::string& pattern) override {
    return ask<std::vector<Alias>>(call_of("find-aliases", k_quick, pattern));
  }

  std::vector<std::string> full_run_commits(const Session& session) override {
    return ask<std::vector<std::string>>(call_of("full-run-commits", k_ranking, session));
  }

  SessionName record_session(const NewSession& request) override {
    try {
      return ask<SessionName>(call_of("test_sessions", k_quick, request));
    } catch (const Outage& outage) {
      NewSession offline = request;
      offline.session.id =
          k_first_offline_id + static_cast<PublicId>(random_number() % (k_largest_id - k_first_offline_id));
      offline.session.uid = new_uid();
      if (!offline.timestamp) offline.timestamp = now();
      connection_.keep(call_of("test_sessions", k_quick, offline), outage.what());
      return {.build = request.session.build.name.empty() ? std::string(k_nameless_build) : request.session.build.name,
              .id = offline.session.id};
    }
  }

  Session find_session(const SessionName& name) override {
    return about_session<Session>(name, call_of("find-session", k_quick, name));
  }

  std::vector<TestPath> previous_tests(const SessionName& name, std::size_t depth) override {
    return ask<std::vector<TestPath>>(call_of("previous-tests", k_ranking, name, depth));
  }

  Candidates candidates_of(const SessionName& name) override {
    return about_session<Candidates>(name, call_of("candidates", k_ranking, name));
  }

  SubsetAnswer subset(const SubsetRequest& request) override {
    return ask<SubsetAnswer>(call_of("subset", k_ranking, request));
  }

  SubsetAnswer split_subset(PublicId id, const Split& split) override {
    return ask<SubsetAnswer>(call_of("slice", k_quick, id, split));
  }

  SubsetDetails find_subset(PublicId id) override { return ask<SubsetDetails>(call_of("find-subset", k_quick, id)); }

  UploadReceipt record_tests(Upload upload) override {
    const ServerCall call = call_of("events", k_bulk, upload);
    try {
      return about_session<UploadReceipt>(upload.session, call);
    } catch (const Outage& outage) {
      connection_.keep(call, outage.what());
      return {};
    } catch (const NotFound&) {
      throw;
    } catch (const Error& refusal) {
      connection_.keep(call, refusal.what());
      throw StoreError("{}", refusal.what());
    }
  }

  void record_attachments(const SessionName& name, std::span<const Attachment> attachments) override {
    const ServerCall call = call_of("attachments", k_bulk, name, attachments);
    try {
      find_session(name);
      connection_.call(call);
    } catch (const Outage& outage) {
      connection_.keep(call, outage.what());
    }
  }

  SessionStats session_stats(const StatsQuestion& question) override {
    return ask<SessionStats>(call_of("stats", k_quick, question));
  }

  std::vector<std::string> suites() override { return ask<std::vector<std::string>>(call_of("suites", k_quick)); }

  std::size_t count_sessions(const std::string& suite) override {
    return ask<std::size_t>(call_of("count-sessions", k_quick, suite));
  }

  std::vector<ModelReport> inspect_models(const ModelQuestion& question) override {
    verify();
    return ask<std::vector<ModelReport>>(call_of("models", k_ranking, question));
  }

  void export_sessions(const ExportFilter& filter, const RecordSink& sink) override {
    verify();
    ScratchFolder folder;
    ServerCall call = call_of("export", k_bulk, filter);
    call.answer_file = folder.new_path("export.gz");
    connection_.call(call);
    HistoryReader reader(call.answer_file, std::nullopt);
    while (auto record = reader.next()) sink(std::move(*record));
  }

  ImportCounts import_sessions(const RecordSource& source) override {
    verify();
    ScratchFolder folder;
    const ServerCall call{.name = "import", .patience = 6 * k_bulk, .body_file = folder.new_path("import.gz")};
    HistoryWriter writer(call.body_file);
    while (const auto record = source()) writer.write(*record);
    writer.commit();
    return ask<ImportCounts>(call);
  }

  std::string create_token(Scope scope, const std::string& label) override {
    return ask<std::string>(call_of("create-token", k_quick, scope, label));
  }

  std::vector<TokenInfo> tokens() override { return ask<std::vector<TokenInfo>>(call_of("tokens", k_quick)); }

  void revoke_token(const std::string& id) override { connection_.call(call_of("revoke-token", k_quick, id)); }

  std::vector<Mark> marks() override { return ask<std::vector<Mark>>(call_of("marks", k_quick)); }

  void put_marks(std::span<const Mark> marks) override { connection_.call(call_of("put-marks", k_quick, marks)); }

  void remove_marks(std::span<const Mark> marks) override { connection_.call(call_of("remove-marks", k_quick, marks)); }

  std::vector<Mark> reported_tags() override { return ask<std::vector<Mark>>(call_of("reported-tags", k_ranking)); }

  std::optional<SourceMap> stored_source_map(const std::string& suite) override {
    return ask<std::optional<SourceMap>>(call_of("find-source-map", k_quick, suite));
  }

  void record_source_map(const std::string& suite, const SourceMap& map) override {
    connection_.call(call_of("source-map", k_ranking, suite, map));
  }

  std::optional<AgentJob> take_job(const AgentCall& call) override {
    connection_.forget_outage();
    return ask<std::optional<AgentJob>>(call_of("take-job", k_quick, call));
  }

  bool report_job(const JobReport& report) override {
    connection_.forget_outage();
    return ask<bool>(call_of("report-job", k_quick, report));
  }

  Verdict gate(const GateQuestion& question) override {
    auto verdict = ask<Verdict>(call_of("gate", k_ranking, question));
    add_waiting_uploads(connection_.waiting(), question, verdict);
    return verdict;
  }

  SessionReport session_report(PublicId session) override {
    auto report = ask<SessionReport>(call_of("report", k_ranking, session));
    add_waiting_uploads(connection_.waiting(), {.session = session}, report.verdict);
    return report;
  }

  std::vector<FlakeSuspect> flake_suspects(PublicId session, Thoroughness thoroughness) override {
    return ask<std::vector<FlakeSuspect>>(call_of("flake-suspects", k_ranking, session, thoroughness));
  }

  HealthList test_health(const HealthQuestion& question) override {
    return ask<HealthList>(call_of("health", k_ranking, question));
  }

  ResultList test_results(const ResultQuestion& question) override {
    return ask<ResultList>(call_of("results", k_ranking, question));
  }

  std::vector<Trends> trends(const std::optional<std::string>& suite, const Period& period) override {
    return ask<std::vector<Trends>>(call_of("trends", k_ranking, suite, period));
  }

  WorkspaceSettings settings() override { return ask<WorkspaceSettings>(call_of("settings", k_quick)); }

  void configure(const WorkspaceSettings& settings) override {
    connection_.call(call_of("configure", k_quick, settings));
  }

  PruneCounts prune(Instant before, bool dry_run) override {
    return ask<PruneCounts>(call_of("prune", k_bulk, before, dry_run));
  }

  [[nodiscard]] bool is_offline() const override { return connection_.is_offline(); }

 private:
  template <typename Result>
  Result ask(const ServerCall& call) {
    const Json answer = Json::parse(connection_.call(call), nullptr, false);
    try {
      Result result{};
      if (answer.is_discarded()) throw Outage("the server's answer is not JSON: check SMART_TESTS_BASE_URL");
      read(answer, result);
      return result;
    } catch (const Json::exception& error) {
      throw Outage("the server's answer cannot be read: {}", error.what());
    }
  }

  // A session that was started during an outage may still be in another machine's outbox.
  template <typename Result>
  Result about_session(const SessionName& name, const ServerCall& call) {
    try {
      return ask<Result>(call);
    } catch (const NotFound&) {
      if (name.id < k_first_offline_id) throw;
      throw Outage("session {} was started while the server was unreachable, and has not reached it yet", name.id);
    }
  }

  void send_or_keep(const ServerCall& call, const ServerCall& later) {
    try {
      connection_.call(call);
    } catch (const Outage& outage) {
      connection_.keep(later, outage.what());
    }
  }

  Connection connection_;
};

}  // namespace

std::unique_ptr<Service> open_remote_service(ServerSettings settings) {
  return std::make_unique<RemoteService>(std::move(settings));
}

}  // namespace smart_tests
