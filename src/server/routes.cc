#include "server/routes.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/sorted.h"
#include "base/text.h"

namespace smart_tests {

Json Exchange::body() const {
  Json json = parse_json(request.body);
  if (!json.is_object()) throw Error("the body must be a JSON object");
  return json;
}

PublicId Exchange::id(const std::string& name) const {
  const auto number = parse_integer(names.at(name));
  if (!number) throw NotFound("'{}' is not the id of a {}", names.at(name), name);
  return *number;
}

Response json_response(const Json& json) {
  return {.body = json_text(json)};
}

Route workspace_route(std::string method, std::string_view path, Scope scope, std::function<Response(Exchange&)> handle,
                      Lane lane, Intake intake) {
  return {.method = std::move(method),
          .path = std::string(k_workspace_path).append(path),
          .scope = scope,
          .handle = std::move(handle),
          .lane = lane,
          .intake = intake};
}

Route needing_client(Route route) {
  route.needs_client = true;
  return route;
}

const std::vector<Route>& all_routes() {
  static const std::vector<Route> k_routes = [] {
    std::vector<Route> routes{{.method = "GET", .path = "/intake/live"},
                              {.method = "GET", .path = "/intake/ready"},
                              {.method = "GET", .path = "/metrics", .scope = Scope::read},
                              {.method = "POST",
                               .path = "/intake/cli_tracking",
                               .scope = Scope::read,
                               .handle = [](Exchange& /*telemetry*/) { return Response{.body = "{}"}; },
                               .intake = Intake::discard}};
    for (const auto& more :
         {native_routes(), build_routes(), subset_routes(), result_routes(), health_routes(), trigger_routes()})
      append(routes, more);
    return routes;
  }();
  return k_routes;
}

std::optional<std::map<std::string, std::string>> match_path(std::string_view route,
                                                             std::span<const std::string> segments) {
  auto parts = split(route, "/");
  std::erase(parts, "");
  const auto fits = [](std::string_view part, const std::string& segment) {
    return part.starts_with('{') || part == segment;
  };
  if (!std::ranges::equal(parts, segments, fits)) return std::nullopt;
  std::map<std::string, std::string> names;
  for (std::size_t n = 0; n < parts.size(); ++n) {
    if (parts[n].starts_with('{')) names.emplace(parts[n].substr(1, parts[n].size() - 2), segments[n]);
  }
  return names;
}

}  // namespace smart_tests
