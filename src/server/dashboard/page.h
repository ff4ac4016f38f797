#pragma once

// What a dashboard page is: a function from a signed-in request to the values for a template. To add one, declare it
// here, write its template in web/, and give it a route in dashboard.cc.

#include <cstdint>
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

  // Returns the suite that the query names, or else the most recent one, or "" if there is none.
  [[nodiscard]] std::string suite() const;
  [[nodiscard]] std::int64_t days() const;
  // These read a path parameter and the `page` query parameter. They throw Error if it is not a valid number.
  [[nodiscard]] std::int64_t number(const std::string& name) const;
  [[nodiscard]] std::size_t offset() const;
  // Returns the links to the previous and the next page of a list.
  [[nodiscard]] Json pager(bool has_more) const;
};

constexpr std::size_t k_page_size = 50;

// The values for the template called `name`. If `response` is set, it is sent instead.
struct Page {
  std::string name;
  std::string title;
  Json values = Json::object();
  bool by_suite = false;  // The page's header has a menu of suites.
  bool by_days = false;   // The page's header has a menu of periods.
  std::optional<Response> response;
};

Page redirect_to(std::string path);

// Each page is defined in the file named after its subject.
Page overview_page(Visit& visit);
Page sessions_page(Visit& visit);
Page builds_page(Visit& visit);
Page session_page(Visit& visit);
Page trigger_page(Visit& visit);
Page attachment_page(Visit& visit);
Page unhealthy_page(Visit& visit);
Page test_page(Visit& visit);
Page quarantine_page(Visit& visit);
Page change_quarantine(Visit& visit);
Page simulate_page(Visit& visit);
Page observation_page(Visit& visit);
Page trends_page(Visit& visit);
Page tokens_page(Visit& visit);
Page change_tokens(Visit& visit);

}  // namespace smart_tests
