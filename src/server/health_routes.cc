#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "server/routes.h"
#include "wire/vendor_json.h"
#include "wire/views.h"

namespace smart_tests {
namespace {

PublicId session_in(const Exchange& exchange, const std::string& parameter) {
  const auto id = parse_integer(exchange.request.parameter(parameter)).value_or(0);
  if (id < 1) throw Error("{} must be the id of a session", parameter);
  return id;
}

ViewParameters parameters_of(const Exchange& exchange) {
  return [&request = exchange.request](const std::string& name) { return request.parameter(name); };
}

Response gate(Exchange& exchange) {
  return json_response(gate_json(exchange.service.health.gate({.session = session_in(exchange, "session-id")})));
}

// `testDetails` stays empty, since version 2.13 fails to print it.
Response detect_flakes(Exchange& exchange) {
  const std::string level = lower(exchange.request.parameter("confidence"));
  Thoroughness thoroughness = level == "low" ? Thoroughness::low : Thoroughness::medium;
  if (level == "high") thoroughness = Thoroughness::high;
  Json paths = Json::array();
  for (const auto& suspect : exchange.service.health.flake_suspects(session_in(exchange, "session-id"), thoroughness))
    paths.push_back(path_json(suspect.path));
  return json_response({{"testPaths", std::move(paths)}, {"testDetails", Json::array()}});
}

Response view_results(Exchange& exchange) {
  return json_response(results_view(exchange.service, parameters_of(exchange)));
}

Response view_subsets(Exchange& exchange) {
  return json_response(subsets_view(exchange.service, session_in(exchange, "test-session-id")));
}

}  // namespace

std::vector<Route> health_routes() {
  using enum Scope;
  std::vector routes{workspace_route("GET", "/gate", read, gate),
                     workspace_route("GET", "/detect-flake", read, detect_flakes),
                     workspace_route("GET", "/view/test-results", read, view_results),
                     workspace_route("GET", "/view/subsets", read, view_subsets)};
  for (const char* name : {"flaky", "longest", "never-failing"}) {
    routes.push_back(workspace_route("GET", fmt::format("/view/{}-tests", name), read, [name](Exchange& exchange) {
      return json_response(weekly_view(exchange.service, health_issue_named(name), parameters_of(exchange)));
    }));
  }
  return routes;
}

}  // namespace smart_tests
