#pragma once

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
  std::map<std::string, std::string> names;  // What stood for each {name} of the route.
  StoreService& service;

  // Both throw Error.
  [[nodiscard]] Json body() const;
  [[nodiscard]] PublicId id(const std::string& name) const;
};

constexpr std::string_view k_workspace_path = "/intake/organizations/{organization}/workspaces/{workspace}";

struct Route {
  std::string method;
  std::string path;
  std::optional<Scope> scope;                 // None for a health check.
  std::function<Response(Exchange&)> handle;  // Null for those that the application answers itself.
  Lane lane = Lane::quick;
  Intake intake = Intake::memory;
  bool keeps_own_key = false;  // It sees to an Idempotency-Key itself.
};

Response json_response(const Json& json);

// A route below the workspace.
Route workspace_route(std::string method, std::string_view path, Scope scope, std::function<Response(Exchange&)> handle,
                      Lane lane = Lane::quick, Intake intake = Intake::memory);

// The first that fits a request is its route.
const std::vector<Route>& all_routes();

// Each is defined in the file of its name.
std::vector<Route> build_routes();
std::vector<Route> health_routes();
std::vector<Route> native_routes();
std::vector<Route> result_routes();
std::vector<Route> subset_routes();
std::vector<Route> trigger_routes();

// From SMART_TESTS_KEEP_OUTPUT. Throws Error for a wrong value.
KeptOutput kept_output_of_vendor_uploads();

// What stands for each {name}; nothing if the path does not fit.
std::optional<std::map<std::string, std::string>> match_path(std::string_view route,
                                                             std::span<const std::string> segments);

}  // namespace smart_tests
