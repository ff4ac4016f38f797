#include <nlohmann/json.hpp>

#include "base/digest.h"
#include "base/error.h"
#include "base/text.h"
#include "server/routes.h"
#include "service/vendor_calls.h"
#include "wire/record_json.h"
#include "wire/vendor_json.h"

namespace smart_tests {
namespace {

using enum Scope;

// The same answer to every request.
std::function<Response(Exchange&)> always(const char* json) {
  return [json](Exchange& /*exchange*/) { return Response{.body = json}; };
}

Response verification(Exchange& exchange) {
  const WorkspaceInfo info = exchange.service.admin.verify();
  return json_response({{"organization", info.organization},
                        {"workspace", info.workspace},
                        {"organizationDisplayName", info.organization},
                        {"workspaceDisplayName", info.workspace}});
}

std::int64_t number_at(const Json& object, const char* key) {
  return parse_integer(text_at(object, key)).value_or(0);
}

Signature signature_from(const Json& commit, const std::string& role) {
  const std::string address = text_at(commit, (role + "EmailAddress").c_str());
  return {.email_sha256 = address.contains('@') ? sha256_hex(address) : address,
          .when = number_at(commit, (role + "When").c_str()),
          .zone_minutes = static_cast<int>(number_at(commit, (role + "TimezoneOffset").c_str()))};
}

// The message is never kept.
Commit commit_from(const Json& json, bool from_collector) {
  Commit commit{.hash = lower(text_at(json, "commitHash")),
                .author = signature_from(json, "author"),
                .committer = signature_from(json, "committer"),
                .shallow = optional_at(json, "shallow") == true};
  if (commit.hash.empty()) throw Error("a commit has no \"commitHash\"");
  for (const auto& [hash, changes] : optional_at(json, "parentHashes").items()) {
    if (hash.empty()) continue;
    Parent& parent = commit.parents.emplace_back(Parent{.hash = lower(hash)});
    for (const auto& change : changes) {
      // The collector's count of deleted lines is a copy of the added ones.
      FileChange file{.path = text_at(change, "path"),
                      .path_to = text_at(change, "pathTo"),
                      .lines_added = number_at(change, "linesAdded"),
                      .lines_deleted = from_collector ? 0 : number_at(change, "linesDeleted")};
      if (file.path == file.path_to) read_rename(file);
      parent.changes.push_back(std::move(file));
    }
  }
  return commit;
}

Response collect_commits(Exchange& exchange) {
  const Json body = exchange.body();
  std::vector<Commit> commits;
  for (const auto& commit : list_at(body, "commits"))
    commits.push_back(commit_from(commit, exchange.request.header("user-agent").starts_with("Apache-HttpClient")));
  return json_response({{"recorded", exchange.service.recording.record_commits(commits)}});
}

std::vector<Link> links_in(const Json& body) {
  std::vector<Link> links;
  for (const auto& link : list_at(body, "links"))
    links.push_back({.title = text_at(link, "title"), .url = text_at(link, "url"), .kind = text_at(link, "kind")});
  return links;
}

std::optional<Instant> timestamp_in(const Json& body) {
  const std::string text = text_at(body, "timestamp");
  const auto time = parse_timestamp(text);
  if (!text.empty() && !time) throw Error("\"timestamp\" is not an ISO 8601 time");
  return time;
}

Response create_build(Exchange& exchange) {
  const Json body = exchange.body();
  Build build{.name = text_at(body, "buildNumber"),
              .branch = text_at(body, "lineage"),
              .links = links_in(body),
              .time = timestamp_in(body)};
  for (const auto& each : list_at(body, "commitHashes"))
    build.repositories.push_back({.name = text_at(each, "repositoryName"),
                                  .commit = lower(text_at(each, "commitHash")),
                                  .branch = text_at(each, "branchName")});
  for (const auto& each : list_at(body, "components"))
    build.components.push_back({.name = text_at(each, "name"), .build = text_at(each, "build")});
  // On Jenkins the client keeps the remote's name.
  if (build.branch.starts_with("origin/")) build.branch.erase(0, 7);
  exchange.service.recording.record_build(build);
  return json_response(build_json(exchange.service.recording.find_build(build.name)));
}

Response get_build(Exchange& exchange) {
  // The client drops reports that are older than the build, and there are many builds of this name.
  if (exchange.names["build"] == k_nameless_build)
    return json_response(build_json({.name = std::string(k_nameless_build)}));
  return json_response(build_json(exchange.service.recording.find_build(exchange.names["build"])));
}

Response put_alias(Exchange& exchange) {
  exchange.service.recording.set_alias(exchange.names["alias"], text_at(exchange.body(), "build"));
  return json_response({{"id", exchange.names["alias"]}});
}

Response get_aliases(Exchange& exchange) {
  if (!exchange.request.query.contains("name"))
    return json_response(build_json(exchange.service.recording.find_build("aliases")));
  Json list = Json::array();
  for (const auto& alias : exchange.service.recording.aliases(exchange.request.parameter("name")))
    list.push_back({{"alias", alias.name}, {"buildName", alias.build}});
  return json_response(list);
}

Response create_session(Exchange& exchange) {
  const Json body = exchange.body();
  NewSession request{.session = session_from(body), .timestamp = timestamp_in(body)};
  request.session.links = links_in(body);
  if (optional_at(body, "noBuild") != true) request.session.build.name = exchange.names["build"];
  return json_response(
      session_json(exchange.service.recording.find_session(exchange.service.recording.record_session(request))));
}

Response get_session(Exchange& exchange) {
  return json_response(session_json(exchange.service.recording.find_session({.id = exchange.id("session")})));
}

Response patch_session(Exchange& exchange) {
  const std::string name = text_at(exchange.body(), "name");
  return exchange.service.in(Access::write, [&](Store store) {
    name_session(store, {.id = exchange.id("session")}, name);
    return json_response({{"name", name}});
  });
}

Response get_named_session(Exchange& exchange) {
  return json_response({{"id", exchange.service.in(Access::read, [&](Store store) {
                           return session_named(store, exchange.names["build"], exchange.names["name"]);
                         })}});
}

}  // namespace

std::vector<Route> build_routes() {
  return {
      workspace_route("GET", "/verification", read, verification),
      workspace_route("GET", "/state", read,
                      always(R"({"isFailFastMode":false,"isPtsV2Enabled":false,"isCbpWorkspace":false})")),
      // Clients are told to upload no messages and no source. One that offers files anyway is asked for none.
      workspace_route("GET", "/commits/collect/options", read, always(R"({"commitMessage":false,"files":false})")),
      workspace_route("POST", "/commits/collect/tree", write, always("[]"), Lane::quick, Intake::discard),
      workspace_route("POST", "/commits/collect/files", write, always(R"({"workId":1})"), Lane::quick, Intake::discard),
      workspace_route("GET", "/commits/collect/files/work/{work}", read,
                      always(R"({"status":"SUCCEEDED","filesProcessed":0})")),
      workspace_route("GET", "/slack/notification/key/list", read, always(R"({"keys":[]})")),
      workspace_route(
          "GET", "/commits/latest", read,
          [](Exchange& exchange) { return json_response(exchange.service.in(Access::read, latest_commits)); }),
      workspace_route("POST", "/commits/collect", write, collect_commits),
      workspace_route("POST", "/builds", write, create_build),
      workspace_route("GET", "/builds/aliases", read, get_aliases),
      workspace_route("PUT", "/builds/aliases/{alias}", write, put_alias),
      workspace_route("GET", "/builds/{build}", read, get_build),
      needing_client(workspace_route("POST", "/builds/{build}/test_sessions", write, create_session)),
      workspace_route("GET", "/builds/{build}/test_sessions/{session}", read, get_session),
      workspace_route("PATCH", "/builds/{build}/test_sessions/{session}", write, patch_session),
      workspace_route("GET", "/builds/{build}/test_session_names/{name}", read, get_named_session)};
}

}  // namespace smart_tests
