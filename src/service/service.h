#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "domain/rules.h"
#include "domain/session_record.h"
#include "domain/source_map.h"
#include "domain/token.h"
#include "domain/trigger.h"
#include "domain/workspace_settings.h"
#include "select/answer.h"
#include "select/steering.h"
#include "service/health_questions.h"

namespace smart_tests {

struct WorkspaceInfo {
  std::string organization;
  std::string workspace;
};

// A session as a script names it: `builds/<build>/test_sessions/<id>`.
struct SessionName {
  std::string build;
  PublicId id = 0;
};

struct NewSession {
  Session session;  // Of its build only the name is read; an empty one means that there is no build.
                    // A change without a description is worked out from the recorded commits.
  std::optional<Instant> timestamp;
};

enum class CandidateSource : std::uint8_t { given, previous_sessions, guess };

struct SubsetRequest {
  SessionName session;
  std::string runner;
  CiJob job;
  Policy policy;
  Rules rules;
  std::optional<Split> split;
  Steering steering;
  bool id_only = false;  // Workers will ask again with the id, so nothing is handed out.

  // Either a snapshot, or the rest. With a snapshot, the candidates are the worker's own list, if it has one.
  std::optional<PublicId> snapshot;
  CandidateSource source = CandidateSource::given;
  std::vector<TestPath> candidates;
  std::vector<TestPath> unloadable;  // Those of them that the runner failed to list.
  std::vector<Dependency> dependencies;
  bool listed_by_runner = false;
  std::optional<Change> change;  // As the checkout shows it now; else the session's is used.
  std::string use_case;
  std::string since;
  std::string working_tree;             // Names the checkout's state, where that is not what the build recorded.
  std::optional<SourceMap> source_map;  // For the strategies.
};

struct SubsetDetails {
  Subset subset;
  Session session;
};

struct Upload {
  SessionName session;
  std::optional<PublicId> subset;  // Names the session, if that has no id.

  std::string runner;
  std::size_t depth = 0;  // The runner's altitude; 0 if it has none of its own.
  std::size_t events_per_request = 1000;
  bool retry_follows = false;  // Its failures are not the last word.
  std::vector<Report> reports;
};

struct UploadReceipt {
  std::vector<std::string> repeated_reports;  // Recorded before, and not counted again.
};

struct ExportFilter {
  std::optional<std::string> build;
  std::optional<std::string> suite;
  std::optional<PublicId> session;
  std::optional<std::size_t> latest_builds;
  bool details = true;  // Commits, captured output and attachments.
};

struct ImportCounts {
  std::size_t sessions = 0;
  std::size_t new_sessions = 0;
  std::size_t new_results = 0;
  std::size_t pruned_sessions = 0;  // They are left out.
};

struct PruneCounts {
  std::size_t builds = 0;
  std::size_t sessions = 0;
  std::string not_shrunk;  // Why the freed space stays in the file.
};

struct StatsQuestion {
  std::int64_t days = 0;
  Flavors flavors;
};

struct SessionStats {
  std::size_t count = 0;
  Micros time = 0;
};

struct ModelQuestion {
  std::optional<std::string> suite;
  Rules rules;
  std::map<std::string, Rules> suite_rules;
  bool weights = true;  // They take a while.
};

struct ModelReport {
  struct Weight {
    std::string evidence;
    double share = 0;
  };
  // Each past break, held against the cut that the breaks before it gave.
  struct Promise {
    double confidence = 0;
    std::size_t breaks_needed = 0;
    std::size_t judged = 0;
    std::size_t caught = 0;
    double aim = 0;
  };

  std::string suite;
  PublicId last_session = 0;
  std::size_t builds = 0;
  std::size_t tests = 0;
  std::size_t full_runs = 0;  // Of the latest.
  std::size_t builds_since_full_run = 0;
  std::size_t failing_runs = 0;
  std::size_t breaks = 0;
  std::size_t fitted_on = 0;  // Failing runs; 0 if there is only the prior.
  std::size_t next_fit_at = 0;
  std::size_t fits_adopted = 0;
  std::size_t fits_rejected = 0;
  std::vector<Weight> weights;  // The largest first.
  std::vector<Promise> promises;
};

// The use cases. Commands are written against this alone. Each call is all or nothing, and an unknown build, session
// or subset is an Error.
class Service {
 public:
  Service() = default;
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  virtual ~Service() = default;

  virtual WorkspaceInfo verify() = 0;

  // Those of `hashes` that are not recorded yet.
  virtual std::vector<std::string> missing_commits(std::span<const std::string> hashes) = 0;
  // Returns how many were new.
  virtual std::size_t record_commits(std::span<const Commit> commits) = 0;

  virtual void record_build(const Build& build) = 0;
  virtual Build find_build(const std::string& name) = 0;
  virtual void set_alias(const std::string& alias, const std::string& build) = 0;
  // `*` in the pattern stands for any text.
  virtual std::vector<Alias> aliases(const std::string& pattern) = 0;

  // The commits of the latest full runs of the session's suite and flavors, but not of its own build. Sorted.
  virtual std::vector<std::string> full_run_commits(const Session& session) = 0;

  virtual SessionName record_session(const NewSession& request) = 0;
  virtual Session find_session(const SessionName& name) = 0;

  // The tests that earlier sessions ran, rolled up to `depth`; 0 means the depth that the suite last used.
  virtual std::vector<TestPath> previous_tests(const SessionName& name, std::size_t depth) = 0;

  // What results should match, sorted: the candidates of the session's subsets, or of the suite's last if `own` is
  // false.
  struct Candidates {
    std::vector<TestPath> paths;
    std::vector<TestPath> handed;  // Those of them that the session's runners were given.
    bool own = false;
  };
  virtual Candidates candidates_of(const SessionName& name) = 0;

  virtual SubsetAnswer subset(const SubsetRequest& request) = 0;
  // A bin of an earlier subset, under that subset's goal.
  virtual SubsetAnswer split_subset(PublicId id, const Split& split) = 0;
  virtual SubsetDetails find_subset(PublicId id) = 0;

  virtual UploadReceipt record_tests(Upload upload) = 0;
  virtual void record_attachments(const SessionName& name, std::span<const Attachment> attachments) = 0;
  virtual SessionStats session_stats(const StatsQuestion& question) = 0;

  virtual std::vector<std::string> suites() = 0;
  virtual std::size_t count_sessions(const std::string& suite) = 0;
  virtual std::vector<ModelReport> inspect_models(const ModelQuestion& question) = 0;
  virtual void export_sessions(const ExportFilter& filter, const RecordSink& sink) = 0;
  virtual ImportCounts import_sessions(const RecordSource& source) = 0;

  // The first gives the key, which cannot be had again.
  virtual std::string create_token(Scope scope, const std::string& label) = 0;
  virtual std::vector<TokenInfo> tokens() = 0;
  virtual void revoke_token(const std::string& id) = 0;

  // With those that were taken off.
  virtual std::vector<Mark> marks() = 0;
  virtual void put_marks(std::span<const Mark> marks) = 0;
  virtual void remove_marks(std::span<const Mark> marks) = 0;
  virtual std::vector<Mark> reported_tags() = 0;
  // Without its files.
  virtual std::optional<SourceMap> stored_source_map(const std::string& suite) = 0;
  virtual void record_source_map(const std::string& suite, const SourceMap& map) = 0;
  virtual std::optional<AgentJob> take_job(const AgentCall& call) = 0;
  // False if the job is no longer this agent's.
  virtual bool report_job(const JobReport& report) = 0;
  virtual Verdict gate(const GateQuestion& question) = 0;
  virtual SessionReport session_report(PublicId session) = 0;
  virtual std::vector<FlakeSuspect> flake_suspects(PublicId session, Thoroughness thoroughness) = 0;
  virtual HealthList test_health(const HealthQuestion& question) = 0;
  virtual ResultList test_results(const ResultQuestion& question) = 0;
  // Over the period's `days`, for each suite that has results.
  virtual std::vector<Trends> trends(const std::optional<std::string>& suite, const Period& period) = 0;
  virtual WorkspaceSettings settings() = 0;
  virtual void configure(const WorkspaceSettings& settings) = 0;
  virtual PruneCounts prune(Instant before, bool dry_run) = 0;
  // What it was given to record has not reached the server.
  [[nodiscard]] virtual bool is_offline() const { return false; }
};

}  // namespace smart_tests
