#pragma once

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
  std::map<std::string, std::string> names;  // What stood for each {name} of the route.
  StoreService& service;
  const Grant& grant;
  Simulations& simulations;
  std::vector<std::string> suites;  // Those that have results, the latest first.

  // The one that the query names, else the first; "" if there is none.
  [[nodiscard]] std::string suite() const;
  [[nodiscard]] std::int64_t days() const;
  // These throw Error for a value of the wrong form.
  [[nodiscard]] std::int64_t number(const std::string& name) const;
  [[nodiscard]] std::size_t offset() const;
  // The links to the pages before and after this one.
  [[nodiscard]] Json pager(bool has_more) const;
};

constexpr std::size_t k_page_size = 50;

// The values for the template of that name; or, in its place, a response.
struct Page {
  std::string name;
  std::string title;
  Json values = Json::object();
  bool by_suite = false;  // The header offers the other suites,
  bool by_days = false;   // and other periods.
  std::optional<Response> response;
};

Page redirect_to(std::string path);

// Each is defined in the file of its subject.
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
