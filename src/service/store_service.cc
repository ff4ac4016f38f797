#include "service/store_service.h"

#include "base/error.h"
#include "service/administration.h"
#include "service/agents.h"
#include "service/archive.h"
#include "service/build_reports.h"
#include "service/health_queries.h"
#include "service/ledgers.h"
#include "service/lookup.h"
#include "service/marking.h"
#include "service/model_report.h"
#include "service/pruning.h"
#include "service/quarantining.h"
#include "service/queueing.h"
#include "service/recording.h"
#include "service/rehearsals.h"
#include "service/session_reports.h"
#include "service/subsetting.h"
#include "service/suite_history.h"
#include "service/test_explanations.h"
#include "service/tracing.h"
#include "service/vendor_calls.h"
#include "store/answers.h"
#include "store/builds.h"
#include "store/calibrations.h"
#include "store/commits.h"
#include "store/driver_notes.h"
#include "store/marks.h"
#include "store/source_maps.h"
#include "store/tokens.h"
#include "store/workspaces.h"
#include "system/environment.h"

namespace smart_tests {

StoreService::StoreService(Store store) : store_(store) {
  answer_recording_calls();
  answer_selection_calls();
  answer_health_calls();
  answer_admin_calls();
  answer(agents.take_job, Use::write, lease_job);
  answer(agents.report_job, Use::write, record_job_report);
}

StoreService::StoreService(std::unique_ptr<Database> database, RowId workspace)
    : StoreService(Store{.database = *database, .workspace = workspace}) {
  owned_ = std::move(database);
}

template <typename Result, typename... Parameters, typename Work>
void StoreService::answer(ServiceCall<Result(Parameters...)>& call, Use use, Work work) {
  call.work = [this, use, work](Parameters... arguments) -> Result {
    const auto with_store = [&](Store store) {
      return static_cast<Result>(work(store, std::forward<Parameters>(arguments)...));
    };
    return use == Use::learned ? read_after_learning(with_store)
                               : in(use == Use::read ? Access::read : Access::write, with_store);
  };
}

void StoreService::answer_recording_calls() {
  answer(recording.missing_commits, Use::read, commits_missing);
  answer(recording.record_commits, Use::write, save_commits);
  answer(recording.record_build, Use::write, [](Store store, const Build& build) {
    check_build_name(build.name);
    add_build(store, build);
  });
  answer(recording.find_build, Use::read,
         [](Store store, const std::string& name) { return load_build(store, require_build(store, name)); });
  answer(recording.set_alias, Use::write, move_alias);
  answer(recording.aliases, Use::read, aliases_like);
  answer(recording.record_session, Use::write, add_session);
  answer(recording.find_named_session, Use::read, [](Store store, const std::string& build, const std::string& name) {
    return SessionName{.build = build, .id = session_named(store, build, name)};
  });
  answer(recording.find_session, Use::read, [](Store store, const SessionName& name) {
    Session session = require_session(store, name).session;
    session.change.drop_scores();
    return session;
  });
  answer(recording.candidates_of, Use::read, candidates_for);
  answer(recording.record_tests, Use::write, add_upload);
  answer(recording.record_attachments, Use::write, add_attachments);
}

void StoreService::answer_selection_calls() {
  // On a server only the learner saves what is learned, so that a new session need not wait for the workspace's lock.
  answer(selection.full_run_commits, store_.has_learner ? Use::read : Use::write,
         [](Store store, const Session& session) {
           store.read_only = store.has_learner;
           return fully_tested_commits(store, session);
         });
  answer(selection.previous_tests, Use::write, tests_seen_before);
  answer(selection.subset, Use::write, answer_request);
  answer(selection.subset_of_known_list, Use::write, answer_for_known_list);
  answer(selection.split_subset, Use::write, answer_split);
  answer(selection.take_batch, Use::write, take_from_queue);
  answer(selection.renew_lease, Use::write, renew_queue_lease);
  answer(selection.find_subset, Use::read, details_of_subset);
  answer(selection.split_by_groups, Use::read, groups_of);
  answer(selection.stored_source_map, Use::read, [](Store store, const std::string& suite) {
    return source_map_head(store, find_suite(store, suite).value_or(0));
  });
  answer(selection.record_source_map, Use::write, [](Store store, const std::string& suite, const SourceMap& map) {
    save_source_map(store, ensure_suite(store, suite), map);
  });
  answer(selection.traces, Use::write, best_traces);
  answer(selection.record_traces, Use::write, [](Store store, const SessionName& session, const PackedTraces& traces) {
    keep_traces(store, require_session(store, session), traces);
  });
  answer(selection.calibrations, Use::read, [](Store store, const std::string& suite) {
    return calibrations_of(store, find_suite(store, suite).value_or(0));
  });
  answer(selection.record_calibration, Use::write, keep_calibration);
  answer(selection.rehearsal_report, Use::write, [](Store store, const std::string& name, const Rules& rules) {
    const RowId suite = find_suite(store, name).value_or(0);
    return report_on_rehearsals(calibrations_of(store, suite), SuiteHistory(store, suite).latest(), rules);
  });
  answer(selection.driver_notes, Use::read, [](Store store, const std::string& suite, const std::string& command) {
    return load_driver_notes(store, find_suite(store, suite).value_or(0), command);
  });
  answer(selection.record_driver_notes, Use::write,
         [](Store store, const std::string& suite, const std::string& command, const std::string& notes) {
           save_driver_notes(store, ensure_suite(store, suite), command, notes, now());
         });
}

void StoreService::answer_health_calls() {
  answer(health.gate, Use::read, gate_verdict);
  answer(health.session_report, Use::learned, report_on);
  answer(health.build_report, Use::learned,
         [](Store store, const GateQuestion& question) { return report_on_build(store, question); });
  answer(health.explain, Use::read, explain_tests);
  answer(health.check_pattern, Use::read, check_test_pattern);
  answer(health.flake_suspects, Use::learned, find_flake_suspects);
  answer(health.test_health, Use::learned, list_health);
  answer(health.test_results, Use::read, list_results);
  answer(health.trends, Use::learned, list_trends);
  answer(health.session_stats, Use::read, total_session_time);
  answer(health.suites, Use::read, suite_names);
  answer(health.count_sessions, Use::read, [](Store store, const std::string& suite) {
    return session_count(store, find_suite(store, suite).value_or(0));
  });
  answer(health.inspect_models, Use::write, model_reports);
  answer(health.marks, Use::read, all_marks);
  answer(health.put_marks, Use::write, add_marks);
  answer(health.remove_marks, Use::write, take_off_marks);
  answer(health.reported_tags, Use::write, tags_from_reports);
}

void StoreService::answer_admin_calls() {
  answer(admin.verify, store_.has_learner ? Use::read : Use::write, verify_workspace);
  answer(admin.create_token, Use::write, add_token);
  answer(admin.tokens, Use::read, tokens_of);
  answer(admin.revoke_token, Use::write, revoke_token);
  answer(admin.settings, Use::read, load_workspace_settings);
  answer(admin.configure, Use::write, change_settings);
  answer(admin.export_sessions, Use::read, export_records);
  answer(admin.import_sessions, Use::write, import_records);
  admin.prune.work = [this](Instant before, bool dry_run) {
    PruneCounts counts = in(Access::write, [&](Store store) { return prune_before(store, before, dry_run); });
    try {
      // Only an embedded store is shrunk. A server's database reuses the space, and must not stop for a VACUUM.
      if (owned_ && !dry_run) owned_->run_script("VACUUM");
    } catch (const StoreError& error) {
      counts.not_shrunk = error.what();
    }
    return counts;
  };
}

void StoreService::catch_up() {
  const auto suites_behind = [](Store store) {
    auto names = suite_names(store);
    std::erase_if(names, [&](const std::string& name) {
      return !SuiteHistory(store, find_suite(store, name).value_or(0)).is_behind();
    });
    return names;
  };
  for (const auto& name : in(Access::read, suites_behind)) {
    in(Access::write, [&](Store store) {
      SuiteHistory(store, ensure_suite(store, name)).learn_all();
      apply_quarantine_rule(store, name);
    });
  }
}

std::string StoreService::idempotently(const std::string& request, const std::function<std::string()>& work) {
  return in(Access::write, [&](Store store) {
    if (auto answer = earlier_answer(store, request)) return std::move(*answer);
    std::string answer = work();
    save_answer(store, request, answer, now());
    return answer;
  });
}

}  // namespace smart_tests
