#pragma once

#include "domain/json_codec.h"
#include "service/service.h"

// The JSON of our own client's calls. A client and a server may differ in version: add keys, but never rename.
namespace smart_tests {

Json to_whole_json(const Report& report);
void from_whole_json(const Json& json, Report& report);
Json to_whole_json(const Session& session);
void from_whole_json(const Json& json, Session& session);
Json to_whole_json(const Subset& subset);
void from_whole_json(const Json& json, Subset& subset);
Json to_whole_json(const Verdict& verdict);
void from_whole_json(const Json& json, Verdict& verdict);
Json to_whole_json(const std::map<std::string, Rules>& rules);
void from_whole_json(const Json& json, std::map<std::string, Rules>& rules);

inline auto names_of(Scope /*any*/) {
  return std::array{"read", "write", "admin"};
}
inline auto names_of(Division /*any*/) {
  return std::array{"by-time", "by-name"};
}
inline auto names_of(CandidateSource /*any*/) {
  return std::array{"given", "previous-sessions", "guess"};
}

void fields(Is<AgentCall> auto& self, auto field) {
  field("agent", self.agent);
  field("suites", self.suites);
  field("lease_seconds", self.lease_seconds);
}

void fields(Is<AgentJob> auto& self, auto field) {
  field("trigger", self.trigger);
  field("commit", self.commit);
  field("ref", self.ref);
  field("suite", self.suite);
  field("lease", self.lease);
  field("attempt", self.attempt);
  field("criteria", self.criteria);
}

void fields(Is<JobReport> auto& self, auto field) {
  field("caller", self.caller);
  field("trigger", self.trigger);
  field("lease", self.lease);
  field("state", self.state);
  field("message", self.message);
  field("commit", self.commit);
  field("session", self.session);
}

void fields(Is<Goal> auto& self, auto field) {
  field("kind", self.kind);
  field("share", self.share);
  field("time", self.time);
  field("stated", self.stated);
}

void fields(Is<Policy> auto& self, auto field) {
  field("goal", self.goal);
  field("fallback", self.fallback);
  field("sample_share", self.sample_share);
  field("force_all", self.force_all);
  field("observation", self.observation);
  field("allow_empty", self.allow_empty);
}

void fields(Is<TestMapping> auto& self, auto field) {
  field("repository", self.repository);
  field("folder", self.folder);
  field("tests", self.tests);
}

void fields(Is<Steering> auto& self, auto field) {
  field("criteria", self.criteria);
  field("excluded_tags", self.excluded_tags);
  field("skip_already_run", self.skip_already_run);
  field("ignore_new", self.ignore_new);
  field("drop_flaky_above", self.drop_flaky_above);
  field("failed_within", self.failed_within);
  field("mappings", self.mappings);
  field("rotate", self.rotate);
  field("spec", self.spec);
}

void fields(Is<Split> auto& self, auto field) {
  field("bin", self.bin);
  field("division", self.division);
  field("same_bins", self.same_bins);
  field("job", self.job);
}

void fields(Is<SubsetAnswer> auto& self, auto field) {
  field("subset", self.subset);
  field("rest", self.rest);
  field("notes", self.notes);
}

void fields(Is<WorkspaceInfo> auto& self, auto field) {
  field("organization", self.organization);
  field("workspace", self.workspace);
}

void fields(Is<SessionName> auto& self, auto field) {
  field("build", self.build);
  field("id", self.id);
}

void fields(Is<NewSession> auto& self, auto field) {
  field("session", self.session);
  field("timestamp", self.timestamp);
}

void fields(Is<SubsetRequest> auto& self, auto field) {
  field("session", self.session);
  field("runner", self.runner);
  field("policy", self.policy);
  field("rules", self.rules);
  field("split", self.split);
  field("steering", self.steering);
  field("id_only", self.id_only);
  field("snapshot", self.snapshot);
  field("source", self.source);
  field("candidates", self.candidates);
  field("unloadable", self.unloadable);
  field("dependencies", self.dependencies);
  field("listed_by_runner", self.listed_by_runner);
  field("job", self.job);
  field("change", self.change);
  field("use_case", self.use_case);
  field("since", self.since);
  field("working_tree", self.working_tree);
  field("source_map", self.source_map);
}

void fields(Is<SubsetDetails> auto& self, auto field) {
  field("subset", self.subset);
  field("session", self.session);
}

void fields(Is<Service::Candidates> auto& self, auto field) {
  field("paths", self.paths);
  field("handed", self.handed);
  field("own", self.own);
}

void fields(Is<Upload> auto& self, auto field) {
  field("session", self.session);
  field("runner", self.runner);
  field("subset", self.subset);
  field("depth", self.depth);
  field("retry_follows", self.retry_follows);
  field("reports", self.reports);
}

void fields(Is<UploadReceipt> auto& self, auto field) {
  field("repeated_reports", self.repeated_reports);
}

void fields(Is<Attachment> auto& self, auto field) {
  field("name", self.name);
  field("text", self.text);
}

void fields(Is<ExportFilter> auto& self, auto field) {
  field("build", self.build);
  field("suite", self.suite);
  field("session", self.session);
  field("latest_builds", self.latest_builds);
  field("details", self.details);
}

void fields(Is<ImportCounts> auto& self, auto field) {
  field("sessions", self.sessions);
  field("new_sessions", self.new_sessions);
  field("new_results", self.new_results);
  field("pruned_sessions", self.pruned_sessions);
}

void fields(Is<StatsQuestion> auto& self, auto field) {
  field("days", self.days);
  field("flavors", self.flavors);
}

void fields(Is<SessionStats> auto& self, auto field) {
  field("count", self.count);
  field("time", self.time);
}

void fields(Is<ModelQuestion> auto& self, auto field) {
  field("suite", self.suite);
  field("rules", self.rules);
  field("suite_rules", self.suite_rules);
}

void fields(Is<ModelReport::Weight> auto& self, auto field) {
  field("evidence", self.evidence);
  field("share", self.share);
}

void fields(Is<ModelReport::Promise> auto& self, auto field) {
  field("confidence", self.confidence);
  field("breaks_needed", self.breaks_needed);
  field("judged", self.judged);
  field("caught", self.caught);
  field("aim", self.aim);
}

void fields(Is<ModelReport> auto& self, auto field) {
  field("suite", self.suite);
  field("last_session", self.last_session);
  field("builds", self.builds);
  field("tests", self.tests);
  field("full_runs", self.full_runs);
  field("builds_since_full_run", self.builds_since_full_run);
  field("failing_runs", self.failing_runs);
  field("breaks", self.breaks);
  field("fitted_on", self.fitted_on);
  field("next_fit_at", self.next_fit_at);
  field("fits_adopted", self.fits_adopted);
  field("fits_rejected", self.fits_rejected);
  field("weights", self.weights);
  field("promises", self.promises);
}

void fields(Is<TokenInfo> auto& self, auto field) {
  field("id", self.id);
  field("workspace", self.workspace);
  field("scope", self.scope);
  field("label", self.label);
  field("created_at", self.created_at);
  field("revoked_at", self.revoked_at);
}

inline auto names_of(Outcome /*any*/) {
  return std::array{"skipped", "passed", "flaky", "failed"};
}
inline auto names_of(Problem::Kind /*any*/) {
  return std::array{"error", "loss", "absence"};
}
inline auto names_of(Ailment /*any*/) {
  return k_ailment_names;
}
inline auto names_of(Thoroughness /*any*/) {
  return std::array{"low", "medium", "high"};
}

void fields(Is<CaseCounts> auto& self, auto field) {
  field("cases", self.cases);
  field("passed", self.passed);
  field("failed", self.failed);
  field("skipped", self.skipped);
  field("flaky", self.flaky);
  field("duration", self.duration);
}

void fields(Is<JudgedCase> auto& self, auto field) {
  field("path", self.path);
  field("suite", self.suite);
  field("outcome", self.outcome);
  field("errors", self.errors);
  field("output", self.output);
  field("quarantined", self.quarantined);
}

void fields(Is<GateQuestion> auto& self, auto field) {
  field("session", self.session);
  field("build", self.build);
  field("required_suites", self.required_suites);
}

void fields(Is<BinTimes> auto& self, auto field) {
  field("bin", self.bin);
  field("session", self.session);
  field("tests", self.tests);
  field("expected", self.expected);
  field("real", self.real);
}

void fields(Is<SessionReport> auto& self, auto field) {
  field("session", self.session);
  field("subsets", self.subsets);
  field("verdict", self.verdict);
  field("of_all_bins", self.of_all_bins);
  field("new_failures", self.new_failures);
  field("bins", self.bins);
  field("saved", self.saved);
  field("attachments", self.attachments);
}

void fields(Is<FlakeSuspect> auto& self, auto field) {
  field("path", self.path);
  field("reason", self.reason);
}

void fields(Is<Period> auto& self, auto field) {
  field("from", self.from);
  field("before", self.before);
  field("days", self.days);
}

void fields(Is<HealthQuestion> auto& self, auto field) {
  field("suite", self.suite);
  field("ailment", self.ailment);
  field("period", self.period);
  field("test", self.test);
  field("limit", self.limit);
  field("offset", self.offset);
}

void fields(Is<TestHealth> auto& self, auto field) {
  field("runs", self.runs);
  field("failures", self.failures);
  field("flakes", self.flakes);
  field("failing_streak", self.failing_streak);
  field("total", self.total);
  field("shortest", self.shortest);
  field("longest", self.longest);
}

void fields(Is<HealthRow> auto& self, auto field) {
  field("suite", self.suite);
  field("path", self.path);
  field("health", self.health);
}

void fields(Is<HealthList> auto& self, auto field) {
  field("from", self.from);
  field("before", self.before);
  field("latest_run", self.latest_run);
  field("counts", self.counts);
  field("rows", self.rows);
}

void fields(Is<ResultQuestion> auto& self, auto field) {
  field("test", self.test);
  field("suite", self.suite);
  field("branch", self.branch);
  field("outcome", self.outcome);
  field("from", self.from);
  field("before", self.before);
  field("limit", self.limit);
  field("offset", self.offset);
  field("logs", self.logs);
}

void fields(Is<SessionResult> auto& self, auto field) {
  field("session", self.session);
  field("outcome", self.outcome);
  field("report", self.report);
}

void fields(Is<ResultList> auto& self, auto field) {
  field("total", self.total);
  field("results", self.results);
}

void fields(Is<RunTotals> auto& self, auto field) {
  field("start", self.start);
  field("runs", self.runs);
  field("failing_runs", self.failing_runs);
  field("incomplete_runs", self.incomplete_runs);
  field("flaky_runs", self.flaky_runs);
  field("time", self.time);
  field("saved", self.saved);
}

void fields(Is<ObservationTotals> auto& self, auto field) {
  field("runs", self.runs);
  field("failing_runs", self.failing_runs);
  field("caught", self.caught);
  field("time", self.time);
  field("selected_time", self.selected_time);
}

void fields(Is<ObservedFailure> auto& self, auto field) {
  field("session", self.session);
  field("time", self.time);
  field("branch", self.branch);
  field("caught", self.caught);
  field("missed", self.missed);
}

void fields(Is<Trends> auto& self, auto field) {
  field("suite", self.suite);
  field("total", self.total);
  field("days", self.days);
  field("observation", self.observation);
  field("observed_failures", self.observed_failures);
}

void fields(Is<PruneCounts> auto& self, auto field) {
  field("builds", self.builds);
  field("sessions", self.sessions);
}

}  // namespace smart_tests
