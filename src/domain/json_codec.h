#pragma once

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "domain/commit.h"
#include "domain/json.h"
#include "domain/mark.h"
#include "domain/plan.h"
#include "domain/report.h"
#include "domain/source_map.h"
#include "domain/trigger.h"
#include "domain/workspace_settings.h"

// How values become JSON. It is slow to compile: most code needs only json.h.
namespace smart_tests {

// Each type names its fields once, for both directions.
template <typename Value, typename Plain>
concept Is = std::is_same_v<std::remove_const_t<Value>, Plain>;

void fields(Is<Rename> auto& self, auto field) {
  field("from", self.from);
  field("to", self.to);
}

void fields(Is<Relevance> auto& self, auto field) {
  field("file", self.file);
  field("similarity", self.similarity);
  field("similar_to", self.similar_to);
  field("reach", self.reach);
  field("reaches", self.reaches);
  field("steps", self.steps);
  field("imports", self.imports);
  field("co_change", self.co_change);
  field("changes_with", self.changes_with);
}

void fields(Is<Change> auto& self, auto field) {
  field("known", self.known);
  field("paths", self.paths);
  field("deleted", self.deleted);
  field("renames", self.renames);
  field("description", self.description);
  field("base_commits", self.base_commits);
  field("base_branch", self.base_branch);
  field("batch", self.batch);
  field("source_read", self.source_read);
  field("relevance", self.relevance);
}

void fields(Is<Link> auto& self, auto field) {
  field("title", self.title);
  field("url", self.url);
  field("kind", self.kind);
}

void fields(Is<Repository> auto& self, auto field) {
  field("name", self.name);
  field("commit", self.commit);
  field("tree", self.tree);
  field("branch", self.branch);
  field("folder", self.folder);
  field("parent_folder", self.parent_folder);
}

void fields(Is<PullRequest> auto& self, auto field) {
  field("base_branch", self.base_branch);
  field("base_commit", self.base_commit);
}

void fields(Is<Component> auto& self, auto field) {
  field("name", self.name);
  field("build", self.build);
}

void fields(Is<Alias> auto& self, auto field) {
  field("name", self.name);
  field("build", self.build);
  field("set_at", self.set_at);
}

void fields(Is<Build> auto& self, auto field) {
  field("name", self.name);
  field("branch", self.branch);
  field("repositories", self.repositories);
  field("links", self.links);
  field("pull_request", self.pull_request);
  field("components", self.components);
  field("required_suites", self.required_suites);
  field("edits", self.edits);
  field("edits_digest", self.edits_digest);
  field("token", self.token);
  field("time", self.time);
  field("position", self.position);
}

void fields(Is<Bin> auto& self, auto field) {
  field("number", self.number);
  field("count", self.count);
}

void fields(Is<CiJob> auto& self, auto field) {
  field("pipeline", self.pipeline);
  field("name", self.name);
  field("platform", self.platform);
  field("command", self.command);
  field("attempt", self.attempt);
  field("worker", self.worker);
}

void fields(Is<Ending> auto& self, auto field) {
  field("call", self.call);
  field("exit_code", self.exit_code);
  field("doubt", self.doubt);
  field("repeat", self.repeat);
}

void fields(Is<Origin> auto& self, auto field) {
  field("job", self.job);
  field("upload", self.upload);
  field("written_at", self.written_at);
  field("continued", self.is_continued);
  field("ending", self.ending);
  field("stopped_early", self.stopped_early);
  field("lacks", self.lacks);
}

void fields(Is<Session> auto& self, auto field) {
  field("id", self.id);
  field("uid", self.uid);
  field("suite", self.suite);
  field("flavors", self.flavors);
  field("links", self.links);
  field("observation", self.observation);
  field("whole_suite", self.whole_suite);
  field("name", self.name);
  field("started_at", self.started_at);
  field("bin", self.bin);
  field("job", self.job);
  field("change", self.change);
}

void fields(Is<FileChange> auto& self, auto field) {
  field("path", self.path);
  field("path_to", self.path_to);
  field("added", self.lines_added);
  field("deleted", self.lines_deleted);
}

void fields(Is<Parent> auto& self, auto field) {
  field("hash", self.hash);
  field("changes", self.changes);
}

void fields(Is<Signature> auto& self, auto field) {
  field("email_sha256", self.email_sha256);
  field("when", self.when);
  field("zone_minutes", self.zone_minutes);
}

void fields(Is<Commit> auto& self, auto field) {
  field("hash", self.hash);
  field("author", self.author);
  field("committer", self.committer);
  field("shallow", self.shallow);
  field("parents", self.parents);
}

void fields(Is<RankedTest> auto& self, auto field) {
  field("path", self.path);
  field("priority", self.priority);
  field("new", self.is_new);
  field("has_results", self.has_results);
  field("micros", self.expected);
  field("probability", self.probability);
  field("depth", self.depth);
  field("relevance", self.relevance);
  field("reason", self.reason);
  field("flakiness", self.flakiness);
  field("failed_at", self.failed_at);
  field("idle_builds", self.idle_builds);
  field("tags", self.tags.any);
  field("tags_of_all", self.tags.all);
  field("source", self.source);
}

void fields(Is<PastBreak> auto& self, auto field) {
  field("depth", self.depth);
  field("likeness", self.likeness);
}

void fields(Is<Learning> auto& self, auto field) {
  field("lot", self.lot);
  field("fixed_share", self.fixed_share);
  field("supplied", self.supplied);
  field("sampled", self.sampled);
}

void fields(Is<Dependency> auto& self, auto field) {
  field("test", self.test);
  field("needs", self.needs);
}

void fields(Is<Plan> auto& self, auto field) {
  field("uid", self.uid);
  field("key", self.key);
  field("suite", self.suite);
  field("code", self.code);
  field("dependencies", self.dependencies);
  field("has_history", self.has_history);
  field("change_known", self.change_known);
  field("source_read", self.source_read);
  field("change", self.change);
  field("run_all_trigger", self.run_all_trigger);
  field("seed", self.seed);
  field("time", self.time);
  field("learning", self.learning);
  field("strategy", self.strategy);
  field("narrowed", self.narrowed);
  field("matched", self.matched);
  field("doubt", self.doubt);
  field("unmapped", self.unmapped);
  field("notes", self.notes);
}

void fields(Is<Subset> auto& self, auto field) {
  field("id", self.id);
  field("uid", self.uid);
  field("runner", self.runner);
  field("goal", self.policy.goal.kind);
  field("goal_share", self.policy.goal.share);
  field("goal_micros", self.policy.goal.time);
  field("goal_stated", self.policy.goal.stated);
  field("fallback", self.policy.fallback);
  field("sample_share", self.policy.sample_share);
  field("force_all", self.policy.force_all);
  field("observation", self.policy.observation);
  field("allow_empty", self.policy.allow_empty);
  field("bin", self.bin);
  field("job", self.job);
  field("basis", self.selection.basis);
  field("explanation", self.selection.explanation);
  field("listed_by_runner", self.listed_by_runner);
  field("retries_failures", self.retries_failures);
}

void fields(Is<Rules> auto& self, auto field) {
  field("run_all", self.run_all);
  field("tags", self.tags);
  field("critical_tag", self.critical_tag);
  field("tags_are_listed", self.tags_are_listed);
  field("paths", self.paths);
  field("routes", self.routes);
  field("learning_share", self.learning_share);
}

void fields(Is<Mark> auto& self, auto field) {
  field("tag", self.tag);
  field("test", self.test);
  field("suite", self.suite);
  field("by", self.by);
  field("why", self.why);
  field("since", self.since);
  field("removed_at", self.removed_at);
  field("removed_by", self.removed_by);
  field("changed_at", self.changed_at);
  field("passes", self.passes);
  field("last_build", self.last_build);
}

void fields(Is<Criteria> auto& self, auto field) {
  field("strategies", self.strategies);
  field("diff_files", self.diff_files);
  field("min_flake_rate", self.min_flake_rate);
  field("within_days", self.within_days);
  field("tags", self.tags);
  field("tests", self.tests);
  field("browser", self.browser);
  field("promised", self.promised);
}

void fields(Is<TriggerJob> auto& self, auto field) {
  field("suite", self.suite);
  field("own_session", self.own_session);
  field("subset", self.subset);
  field("criteria", self.criteria);
  field("state", self.state);
  field("message", self.message);
  field("lease", self.lease);
  field("leased_until", self.leased_until);
  field("attempts", self.attempts);
  field("agent_session", self.agent_session);
}

void fields(Is<Trigger> auto& self, auto field) {
  field("id", self.id);
  field("created_at", self.created_at);
  field("commit", self.commit);
  field("ref", self.ref);
  field("jobs", self.jobs);
}

void fields(Is<SourceMap> auto& self, auto field) {
  field("version", self.version);
  field("branch", self.branch);
  field("files", self.files);
  field("edits_known_since", self.edits_known_since);
  field("rules", self.rules);
}

// A list, since there is one for each file of a repository.
inline Json to_whole_json(const MappedFile& file) {
  return Json::array({file.path, file.uses, file.visits, file.tags, file.edited_at});
}
inline void from_whole_json(const Json& json, MappedFile& file) {
  file = {.path = json.at(0), .uses = json.at(1), .visits = json.at(2), .tags = json.at(3), .edited_at = json.at(4)};
}

void fields(Is<WorkspaceSettings> auto& self, auto field) {
  field("webhook", self.webhook);
  field("dashboard_url", self.dashboard_url);
  field("quarantine_flake_rate", self.quarantine_flake_rate);
  field("passes_to_release", self.passes_to_release);
}

// In the order of the enumerators.
inline auto names_of(Goal::Kind /*any*/) {
  return std::array{"confidence", "target", "time", "similarity"};
}
inline auto names_of(Fallback /*any*/) {
  return std::array{"run-all", "stop", "random-sample"};
}
inline auto names_of(Priority /*any*/) {
  return std::array{"required", "urgent", "normal", "hollow", "dropped", "excluded"};
}
inline auto names_of(Likeness /*any*/) {
  return std::array{"same-kind", "known-change", "any"};
}
inline auto names_of(Strategy /*any*/) {
  return k_strategy_names;
}
inline auto names_of(JobState /*any*/) {
  return std::array{"queued", "running", "passed", "failed", "error", "empty"};
}
inline auto names_of(Basis /*any*/) {
  return std::array{"goal", "forced", "run-all-path", "learning-run", "untrained", "random-sample"};
}

template <typename Value>
concept Native = std::is_arithmetic_v<Value> || Is<Value, std::string> || Is<Value, Flavors> || Is<Value, PatternTable>;

// A type may have its own `to_whole_json` and `from_whole_json` in place of `fields`. These two are static because
// not every file sees the same ones.
template <typename Value>
static Json write(const Value& value) {
  if constexpr (requires { to_whole_json(value); }) {
    return to_whole_json(value);
  } else if constexpr (Native<Value>) {
    return value;
  } else if constexpr (Is<Value, TestPath>) {
    return value.text();
  } else if constexpr (std::is_enum_v<Value>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (requires { value.has_value(); }) {
    return value ? write(*value) : Json();
  } else if constexpr (std::ranges::range<Value>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(write(item));
    return list;
  } else {
    Json object;
    fields(value, [&](const char* key, const auto& member) { object[key] = write(member); });
    return object;
  }
}

template <typename Value>
static void read(const Json& json, Value& value) {
  if constexpr (requires { from_whole_json(json, value); }) {
    from_whole_json(json, value);
  } else if constexpr (Native<Value>) {
    json.get_to(value);
  } else if constexpr (Is<Value, TestPath>) {
    value = TestPath::parse(json.get<std::string>());
  } else if constexpr (std::is_enum_v<Value>) {
    const auto names = names_of(value);
    const auto index = static_cast<std::size_t>(std::ranges::find(names, json.get<std::string>()) - names.begin());
    if (index == names.size()) throw Error("unknown value {}", json_text(json));
    value = static_cast<Value>(index);
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (std::ranges::range<Value>) {
    value.clear();
    for (const auto& item : json.get_ref<const Json::array_t&>()) read(item, value.emplace_back());
  } else {
    if (!json.is_object()) throw Error("expected an object, not {}", json.type_name());
    fields(value, [&](const char* key, auto& member) {
      if (const auto found = json.find(key); found != json.end()) read(*found, member);
    });
  }
}

}  // namespace smart_tests
