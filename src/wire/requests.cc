#include "wire/requests.h"

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"
#include "domain/json.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

constexpr std::size_t k_commits_per_request = 1024;

std::string session_id(const SessionName& name) {
  return name.id == 0 ? std::string(k_dry_run_session) : std::to_string(name.id);
}

std::string session_route(const SessionName& name) {
  return fmt::format("/builds/{}/test_sessions/{}", percent_encoded(name.build), session_id(name));
}

Json list_of(const auto& items, const auto& encode) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(encode(item));
  return list;
}

Json time_json(const std::optional<Instant>& time) {
  return time ? Json(format_timestamp(*time)) : Json();
}

Json link_json(const Link& link) {
  return {{"title", link.title}, {"url", link.url}, {"kind", link.kind}};
}

Json same_bins_json(const Split& split) {
  return list_of(split.same_bins, [](const SameBin& group) { return list_of(group, path_json); });
}

Json change_json(const FileChange& change) {
  const char* status = change.path == change.path_to ? "MODIFY" : "RENAME";
  if (change.path == k_no_file) status = "ADD";
  if (change.path_to == k_no_file) status = "DELETE";
  return {{"linesAdded", change.lines_added},
          {"linesDeleted", change.lines_deleted},
          {"status", status},
          {"path", change.path},
          {"pathTo", change.path_to}};
}

Json commit_json(const Commit& commit) {
  Json parents = Json::object();
  for (const auto& parent : commit.parents) parents[parent.hash] = list_of(parent.changes, change_json);
  return {{"commitHash", commit.hash},
          {"authorEmailAddress", commit.author.email_sha256},
          {"authorWhen", commit.author.when},
          {"authorTimezoneOffset", commit.author.zone_minutes},
          {"committerEmailAddress", commit.committer.email_sha256},
          {"committerWhen", commit.committer.when},
          {"committerTimezoneOffset", commit.committer.zone_minutes},
          {"message", ""},
          {"shallow", commit.shallow},
          {"parentHashes", std::move(parents)}};
}

Json goal_json(const Goal& goal) {
  if (goal.kind == Goal::Kind::time) return {{"type", "subset-by-absolute-time"}, {"duration", seconds_of(goal.time)}};
  if (goal.kind == Goal::Kind::similarity) return {{"type", "subset-by-similarity"}, {"similarity", goal.share}};
  return {{"type", goal.kind == Goal::Kind::target ? "subset-by-percentage" : "subset-by-confidence"},
          {"percentage", goal.share}};
}

Json event_json(const CaseResult& result, Instant now) {
  int status = result.status == Status::passed ? 1 : 0;
  if (result.status == Status::skipped) status = 2;
  return {{"type", "case"},
          {"testPath", path_json(result.path)},
          {"duration", seconds_of(result.duration.value_or(0))},
          {"status", status},
          {"stdout", result.output},
          {"stderr", result.errors},
          {"createdAt", format_timestamp(result.started_at.value_or(now))},
          {"data", result.data.empty() ? Json() : parse_json(result.data.value())}};
}

}  // namespace

WireRequests verification_requests() {
  return {{.method = "GET", .route = "/verification"}};
}

WireRequests commit_requests(std::span<const Commit> commits) {
  WireRequests requests;
  for (std::size_t at = 0; at < commits.size(); at += k_commits_per_request) {
    const auto chunk = commits.subspan(at, std::min(k_commits_per_request, commits.size() - at));
    requests.push_back({.method = "POST",
                        .route = "/commits/collect",
                        .body = json_text({{"commits", list_of(chunk, commit_json)}}),
                        .gzip = true});
  }
  return requests;
}

WireRequests build_requests(const Build& build) {
  const auto repository_json = [](const Repository& repository) -> Json {
    return {{"repositoryName", repository.name}, {"commitHash", repository.commit}, {"branchName", repository.branch}};
  };
  const Json body{{"buildNumber", build.name},
                  {"lineage", build.branch},
                  {"commitHashes", list_of(build.repositories, repository_json)},
                  {"links", list_of(build.links, link_json)},
                  {"timestamp", time_json(build.time)},
                  {"components", list_of(build.components, [](const Component& part) -> Json {
                     return {{"name", part.name}, {"build", part.build}};
                   })}};
  return {{.method = "POST", .route = "/builds", .body = json_text(body)}};
}

WireRequests session_requests(const NewSession& request) {
  const Session& session = request.session;
  const Json body{{"flavors", session.flavors},
                  {"isObservation", session.observation},
                  {"noBuild", session.build.name.empty()},
                  {"testSuite", session.suite},
                  {"timestamp", time_json(request.timestamp)},
                  {"links", list_of(session.links, link_json)}};
  const std::string build = percent_encoded(session.build.name.empty() ? k_nameless_build : session.build.name);
  return {{.method = "POST", .route = fmt::format("/builds/{}/test_sessions", build), .body = json_text(body)}};
}

WireRequests session_lookup_requests(const SessionName& name) {
  return {{.method = "GET", .route = session_route(name)}};
}

WireRequests subset_requests(const SubsetRequest& request) {
  const bool zero_input = request.source == CandidateSource::previous_sessions;
  Json body{{"testPaths", zero_input ? Json::array() : list_of(request.candidates, path_json)},
            {"testRunner", request.runner},
            {"session", {{"id", session_id(request.session)}}},
            {"ignoreNewTests", request.steering.ignore_new},
            {"getTestsFromPreviousSessions", zero_input},
            {"getTestsFromGuess", request.source == CandidateSource::guess}};
  if (!request.steering.spec.empty()) {
    body["goal"] = {{"type", "subset-by-goal-spec"}, {"goal", request.steering.spec}};
  } else if (request.policy.goal.stated) {
    body["goal"] = goal_json(request.policy.goal);
  } else {
    body["useServerSideOptimizationTarget"] = true;
  }
  if (request.steering.drop_flaky_above && request.steering.spec.empty())
    body["dropFlakinessThreshold"] = *request.steering.drop_flaky_above;
  if (request.steering.failed_within > 0 && request.steering.spec.empty())
    body["hoursToPrioritizeFailedTest"] = request.steering.failed_within / (3600 * k_second);
  if (!request.steering.mappings.empty()) body["prioritizedTestsMapping"] = mappings_json(request.steering.mappings);
  if (!request.use_case.empty()) body["changesUnderTest"] = request.use_case;
  if (request.snapshot) body["subsettingId"] = *request.snapshot;
  if (const auto& split = request.split) {
    body["splitSubset"] = {
        {"sliceIndex", split->bin.number}, {"sliceCount", split->bin.count}, {"sameBins", same_bins_json(*split)}};
  }
  return {{.method = "POST", .route = "/subset", .body = json_text(body), .gzip = true}};
}

WireRequests slice_requests(PublicId subset, const Split& split) {
  const Json body{{"sliceCount", split.bin.count},
                  {"sliceIndex", split.bin.number},
                  {"sameBins", same_bins_json(split)},
                  {"splitByGroups", false}};
  return {{.method = "POST", .route = fmt::format("/subset/{}/slice", subset), .body = json_text(body)}};
}

WireRequests attachment_requests(const SessionName& name, std::span<const Attachment> attachments) {
  WireRequests requests;
  for (const auto& attachment : attachments)
    requests.push_back({.method = "POST",
                        .route = session_route(name) + "/attachment",
                        .body = json_text(attachment.text),
                        .gzip = true});
  return requests;
}

WireRequests stats_requests(const StatsQuestion& question) {
  std::string route = fmt::format("/stats/test-sessions?days={}", question.days);
  for (const auto& [key, value] : question.flavors)
    route += "&flavor=" + percent_encoded(fmt::format("{}={}", key, value));
  return {{.method = "GET", .route = route}};
}

WireRequests events_lookup_requests(PublicId session) {
  return {{.method = "GET", .route = fmt::format("/test_sessions/{}/events", session)}};
}

WireRequests alias_requests(const std::string& alias, const std::string& build) {
  return {
      {.method = "PUT", .route = "/builds/aliases/" + percent_encoded(alias), .body = json_text({{"build", build}})}};
}

WireRequests model_requests() {
  return {{.method = "GET", .route = "/model-metadata"}};
}

WireRequests subset_lookup_requests(PublicId subset) {
  return {{.method = "GET", .route = fmt::format("/subset/{}", subset)}};
}

WireRequests event_requests(const Upload& upload, Instant now) {
  WireRequests requests;
  Json events = Json::array();
  const auto send = [&] {
    const Json body{{"events", std::exchange(events, Json::array())},
                    {"testRunner", upload.runner},
                    {"group", upload.reports.front().group},
                    {"metadata", Json::object()},
                    {"noBuild", false},
                    {"testSuite", ""},
                    {"flavors", Json::object()}};
    requests.push_back(
        {.method = "POST", .route = session_route(upload.session) + "/events", .body = json_text(body), .gzip = true});
  };
  for (const auto& report : upload.reports) {
    for (const auto& result : report.cases) {
      events.push_back(event_json(result, now));
      if (events.size() == upload.events_per_request) send();
    }
  }
  if (!events.empty()) send();
  return requests;
}

}  // namespace smart_tests
