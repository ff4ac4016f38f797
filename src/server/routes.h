#pragma once

// The table of API routes: each has a method, a path, the scope that it needs, and a handler.
//
// A handler is run again from the start if one of its write transactions finds the workspace busy. So writes that must
// not be repeated belong in its last write transaction.

#include <span>

#include "domain/json.h"
#include "domain/kept_output.h"
#include "server/http.h"
#include "server/thread_pool.h"
#include "service/store_service.h"

namespace smart_tests {

// An authorised request, with the service of its token's workspace.
struct Exchange {
  const Request& request;
  std::map<std::string, std::string> names;  // The value of each {name} in the route's path.
  StoreService& service;

  // These throw Error if the body is not a JSON object, or if the path parameter is not a number.
  [[nodiscard]] Json body() const;
  [[nodiscard]] PublicId id(const std::string& name) const;
};

constexpr std::string_view k_workspace_path = "/intake/organizations/{organization}/workspaces/{workspace}";

struct Route {
  std::string method;
  std::string path;
  std::optional<Scope> scope;                 // A health check has none, and needs no token.
  std::function<Response(Exchange&)> handle;  // It is null if team_server.cc answers the route itself.
  Lane lane = Lane::quick;
  Intake intake = Intake::memory;
  bool keeps_own_key = false;  // The handler deals with the Idempotency-Key header itself.
  // The verdict expects the client to act on the answer, as with a new session or a subset. So the write is undone if
  // the client has stopped waiting.
  bool needs_client = false;
};

Response json_response(const Json& json);

// Makes a route whose path is relative to k_workspace_path.
Route workspace_route(std::string method, std::string_view path, Scope scope, std::function<Response(Exchange&)> handle,
                      Lane lane = Lane::quick, Intake intake = Intake::memory);

Route needing_client(Route route);

// A request goes to the first route that matches it.
const std::vector<Route>& all_routes();

// Each of these is defined in the file of the same name.
std::vector<Route> build_routes();
std::vector<Route> health_routes();
std::vector<Route> native_routes();
std::vector<Route> result_routes();
std::vector<Route> subset_routes();
std::vector<Route> trigger_routes();

// From SMART_TESTS_KEEP_OUTPUT. Throws Error for a wrong value.
KeptOutput kept_output_of_vendor_uploads();

// Returns the value of each {name} in the route's path, or nothing if the segments do not match it.
std::optional<std::map<std::string, std::string>> match_path(std::string_view route,
                                                             std::span<const std::string> segments);

}  // namespace smart_tests
