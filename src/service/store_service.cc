#include "service/store_service.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "service/agents.h"
#include "service/archive.h"
#include "service/health_queries.h"
#include "service/ledgers.h"
#include "service/lookup.h"
#include "service/marking.h"
#include "service/model_report.h"
#include "service/pruning.h"
#include "service/quarantining.h"
#include "service/recording.h"
#include "service/session_reports.h"
#include "service/subsetting.h"
#include "service/suite_history.h"
#include "store/answers.h"
#include "store/attachments.h"
#include "store/builds.h"
#include "store/commits.h"
#include "store/marks.h"
#include "store/source_maps.h"
#include "store/tokens.h"
#include "store/workspaces.h"
#include "system/environment.h"

namespace smart_tests {

WorkspaceInfo StoreService::verify() {
  // It does what `subset` will need to: read the model, and write.
  const std::string name = store_.has_learner ? in(Access::read, workspace_name) : in(Access::write, [](Store store) {
    for (const auto& suite : suite_names(store)) {
      SuiteHistory keeper(store, ensure_suite(store, suite));
      if (const auto altitude = keeper.last_altitude()) keeper.at(*altitude);
    }
    save_workspace_settings(store, load_workspace_settings(store));
    return workspace_name(store);
  });
  return {.organization = std::string(before_first(name, "/")), .workspace = std::string(after_last(name, "/"))};
}

std::vector<std::string> StoreService::missing_commits(std::span<const std::string> hashes) {
  return in(Access::read, [&](Store store) { return commits_missing(store, hashes); });
}

std::size_t StoreService::record_commits(std::span<const Commit> commits) {
  return in(Access::write, [&](Store store) { return save_commits(store, commits); });
}

void StoreService::record_build(const Build& build) {
  check_build_name(build.name);
  in(Access::write, [&](Store store) { return add_build(store, build); });
}

Build StoreService::find_build(const std::string& name) {
  return in(Access::read, [&](Store store) { return load_build(store, require_build(store, name)); });
}

void StoreService::set_alias(const std::string& alias, const std::string& build) {
  check_build_name(alias);
  store_.database.transact(Access::write, store_.workspace,
                           [&] { save_alias(store_, alias, require_build(store_, build), now()); });
}

std::vector<Alias> StoreService::aliases(const std::string& pattern) {
  const std::string glob = replace_all(replace_all(pattern, "[", "[[]"), "?", "[?]");
  std::vector<Alias> found;
  for (auto& [alias, build] : in(Access::read, all_aliases)) {
    if (fnmatch(glob.c_str(), alias.name.c_str(), FNM_NOESCAPE) == 0) found.push_back(std::move(alias));
  }
  return found;
}

std::vector<std::string> StoreService::full_run_commits(const Session& session) {
  return in(store_.has_learner ? Access::read : Access::write, [&](Store store) {
    store.read_only = store.has_learner;
    return fully_tested_commits(store, session);
  });
}

SessionName StoreService::record_session(const NewSession& request) {
  return in(Access::write, [&](Store store) { return add_session(store, request); });
}

Session StoreService::find_session(const SessionName& name) {
  return in(Access::read, [&](Store store) { return require_session(store, name).session; });
}

std::vector<TestPath> StoreService::previous_tests(const SessionName& name, std::size_t depth) {
  return in(Access::write, [&](Store store) { return tests_seen_before(store, require_session(store, name), depth); });
}

Service::Candidates StoreService::candidates_of(const SessionName& name) {
  return in(Access::read, [&](Store store) { return candidates_for(store, require_session(store, name)); });
}

SubsetAnswer StoreService::subset(const SubsetRequest& request) {
  return in(Access::write, [&](Store store) { return answer_request(store, request); });
}

SubsetAnswer StoreService::split_subset(PublicId id, const Split& split) {
  return in(Access::write, [&](Store store) { return answer_split(store, id, split); });
}

SubsetDetails StoreService::find_subset(PublicId id) {
  return in(Access::read, [&](Store store) {
    auto stored = require_subset(store, id);
    return SubsetDetails{.subset = std::move(stored.subset), .session = load_session(store, stored.session).session};
  });
}

UploadReceipt StoreService::record_tests(Upload upload) {
  return in(Access::write, [&](Store store) { return add_upload(store, std::move(upload)); });
}

void StoreService::record_attachments(const SessionName& name, std::span<const Attachment> attachments) {
  store_.database.transact(Access::write, store_.workspace, [&] {
    const RowId session = require_session(store_, name).id;
    for (const auto& attachment : attachments) save_attachment(store_, session, attachment);
  });
}

SessionStats StoreService::session_stats(const StatsQuestion& question) {
  return in(Access::read, [&](Store store) {
    SessionStats stats;
    for_each_timed_session(store, now() - (std::clamp<std::int64_t>(question.days, 0, 100'000) * k_day),
                           [&](const Session& session, Micros time) {
                             if (std::ranges::includes(session.flavors, question.flavors))
                               stats = {.count = stats.count + 1, .time = stats.time + time};
                           });
    return stats;
  });
}

std::vector<std::string> StoreService::suites() {
  return in(Access::read, suite_names);
}

std::size_t StoreService::count_sessions(const std::string& suite) {
  return in(Access::read, [&](Store store) { return session_count(store, find_suite(store, suite).value_or(0)); });
}

std::vector<ModelReport> StoreService::inspect_models(const ModelQuestion& question) {
  return in(Access::write, [&](Store store) { return model_reports(store, question); });
}

void StoreService::export_sessions(const ExportFilter& filter, const RecordSink& sink) {
  store_.database.transact(Access::read, store_.workspace, [&] { export_records(store_, filter, sink); });
}

ImportCounts StoreService::import_sessions(const RecordSource& source) {
  // It learns at once, so the next command sees all of it.
  return in(Access::write, [&](Store store) {
    return import_records({.database = store.database, .workspace = store.workspace}, source);
  });
}

std::string StoreService::create_token(Scope scope, const std::string& label) {
  return in(Access::write, [&](Store store) {
    std::string key = fmt::format("v1:{}:{}{}", workspace_name(store), new_uid(), new_uid());
    save_token(store, digest_of_key(key), {.scope = scope, .label = label, .created_at = now()});
    return key;
  });
}

std::vector<TokenInfo> StoreService::tokens() {
  return in(Access::read, tokens_of);
}

void StoreService::revoke_token(const std::string& id) {
  if (!in(Access::write, [&](Store store) { return mark_revoked(store, id, now()); }))
    throw NotFound("there is no token with this id: see `token list`");
}

std::vector<Mark> StoreService::marks() {
  return in(Access::read, all_marks);
}

void StoreService::put_marks(std::span<const Mark> marks) {
  in(Access::write, [&](Store store) { add_marks(store, marks); });
}

void StoreService::remove_marks(std::span<const Mark> marks) {
  in(Access::write, [&](Store store) { take_off_marks(store, marks); });
}

std::vector<Mark> StoreService::reported_tags() {
  return in(Access::write, tags_from_reports);
}

std::optional<SourceMap> StoreService::stored_source_map(const std::string& suite) {
  return in(Access::read, [&](Store store) { return source_map_head(store, find_suite(store, suite).value_or(0)); });
}

void StoreService::record_source_map(const std::string& suite, const SourceMap& map) {
  in(Access::write, [&](Store store) { save_source_map(store, ensure_suite(store, suite), map); });
}

std::optional<AgentJob> StoreService::take_job(const AgentCall& call) {
  return in(Access::write, [&](Store store) { return lease_job(store, call); });
}

bool StoreService::report_job(const JobReport& report) {
  return in(Access::write, [&](Store store) { return note_job(store, report); });
}

Verdict StoreService::gate(const GateQuestion& question) {
  return in(Access::read, [&](Store store) { return gate_verdict(store, question); });
}

SessionReport StoreService::session_report(PublicId session) {
  return learned([&](Store store) { return report_on(store, session); });
}

std::vector<FlakeSuspect> StoreService::flake_suspects(PublicId session, Thoroughness thoroughness) {
  return learned([&](Store store) { return find_flake_suspects(store, session, thoroughness); });
}

HealthList StoreService::test_health(const HealthQuestion& question) {
  return learned([&](Store store) { return list_health(store, question); });
}

ResultList StoreService::test_results(const ResultQuestion& question) {
  return in(Access::read, [&](Store store) { return list_results(store, question); });
}

std::vector<Trends> StoreService::trends(const std::optional<std::string>& suite, const Period& period) {
  return learned([&](Store store) { return list_trends(store, suite, period); });
}

WorkspaceSettings StoreService::settings() {
  return in(Access::read, load_workspace_settings);
}

void StoreService::configure(const WorkspaceSettings& settings) {
  settings.check();
  in(Access::write, [&](Store store) {
    save_workspace_settings(store, settings);
    for (const auto& suite : suite_names(store)) apply_quarantine_rule(store, suite);
  });
}

PruneCounts StoreService::prune(Instant before, bool dry_run) {
  PruneCounts counts = in(Access::write, [&](Store store) { return prune_before(store, before, dry_run); });
  // A server's database uses the space again, and must not stop for this.
  if (!owned_ || dry_run) return counts;
  try {
    owned_->run_script("VACUUM");
  } catch (const StoreError& error) {
    counts.not_shrunk = error.what();
  }
  return counts;
}

bool StoreService::learn_more() {
  return in(Access::write, [](Store store) {
    return std::ranges::any_of(suite_names(store), [&](const std::string& name) {
      if (!SuiteHistory(store, ensure_suite(store, name)).learn_more()) return false;
      if (!SuiteHistory(store, ensure_suite(store, name)).is_behind()) apply_quarantine_rule(store, name);
      return true;
    });
  });
}

void StoreService::catch_up() {
  const auto is_behind = [](Store store) {
    return std::ranges::any_of(suite_names(store), [&](const std::string& name) {
      return SuiteHistory(store, find_suite(store, name).value_or(0)).is_behind();
    });
  };
  // A busy server never quite catches up.
  const int most_steps = store_.has_learner ? 4 : std::numeric_limits<int>::max();
  for (int step = 0; step < most_steps && in(Access::read, is_behind); ++step) learn_more();
}

std::string StoreService::once(const std::string& request, const std::function<std::string()>& work) {
  return in(Access::write, [&](Store store) {
    if (auto answer = earlier_answer(store, request)) return std::move(*answer);
    std::string answer = work();
    save_answer(store, request, answer, now());
    return answer;
  });
}

}  // namespace smart_tests
