#pragma once

// What a dashboard page is: a function from a signed-in request to the values for a template. To add one, declare it
// here, write its template in web/, and give it a route in dashboard.cc.

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "domain/json.h"
#include "server/http.h"
#include "service/store_service.h"
#include "store/tokens.h"

namespace smart_tests {

class Simulations;

// A signed-in request for a page.
struct Visit {
  const Request& request;
  std::map<std::string, std::string> names;  // The value of each {name} in the route's path.
  StoreService& service;
  const Grant& grant;
  Simulations& simulations;
  std::vector<std::string> suites;  // The suites that have results, the most recent first.
  std::function<Rules(const std::string& suite)> rules_for;

  // Returns the suite that the query names, or else the most recent one, or "" if there is none.
  [[nodiscard]] std::string suite() const;
  // The query's `period` is a number of days, or a month such as 2026-04.
  [[nodiscard]] std::string period_name() const;
  [[nodiscard]] Period period() const;
  // Reads a path parameter. Throws NotFound if it is not a valid number.
  [[nodiscard]] std::int64_t number(const std::string& name) const;
  // Reads the `path` query parameter. Throws NotFound if there is none.
  [[nodiscard]] TestPath test() const;
};

// The values for the template called `name`. If `response` is set, it is sent instead. Every value that is a link has a
// name that ends in "href", by which links.h finds it.
struct Page {
  std::string name;
  std::string title;
  Json values = Json::object();
  bool by_suite = false;   // The page's header has a menu of suites.
  bool by_period = false;  // The page's header has a menu of periods.
  bool is_live = false;    // The page shows work in progress, and updates itself.
  std::optional<Response> response;
};

// `target` may come from a form, since whatever it holds is read as a path on this server.
Page redirect_to(const Visit& visit, std::string_view target);

// Each page is defined in the file named after its subject.
Page overview_page(Visit& visit);
Page sessions_page(Visit& visit);
Page builds_page(Visit& visit);
Page build_page(Visit& visit);
Page session_page(Visit& visit);
Page trigger_page(Visit& visit);
Page attachment_page(Visit& visit);
Page attempts_page(Visit& visit);
Page go_to_job(Visit& visit);
Page explain_page(Visit& visit);
Page tests_page(Visit& visit);
Page test_page(Visit& visit);
Page quarantine_page(Visit& visit);
Page change_quarantine(Visit& visit);
Page simulate_page(Visit& visit);
Page observation_page(Visit& visit);
Page trends_page(Visit& visit);
Page tokens_page(Visit& visit);
Page change_tokens(Visit& visit);

}  // namespace smart_tests
