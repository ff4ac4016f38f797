#pragma once

// The dashboard's entry point: it signs visitors in, checks their scope, and routes each request to its page.

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "domain/rules.h"
#include "server/dashboard/simulations.h"
#include "server/http.h"
#include "store/tokens.h"

namespace smart_tests {

// `ui` has no tokens. It prints a link with a one-time code, and the first browser to open that link is signed in.
struct LocalAccess {
  std::string workspace;
  RowId workspace_id = 0;
  std::string code;
  // The settings of the project that `ui` was started in, as they are when this is called.
  std::function<Rules(const std::string& suite)> rules_for;
};

class Dashboard {
 public:
  Dashboard(const std::string& database, std::optional<LocalAccess> local)
      : local_(std::move(local)), simulations_(database) {}

  // True for a request that is meant for the dashboard, which is any outside /intake, /api and /metrics. One with an
  // Authorization header must also name a page.
  static bool owns(const Request& request);
  // Returns the pattern of the page's path. It holds no ids or secrets, so it is safe as a label in the metrics.
  static std::string route_of(const Request& request);

  Response answer(const Request& request, Database& database);

 private:
  std::optional<Grant> visitor(const Request& request, Database& database) const;
  Response sign_in(const Request& request, Database& database);
  Response show(const Request& request, Database& database, const Grant& grant);

  std::optional<LocalAccess> local_;
  std::atomic<bool> code_used_ = false;
  std::string local_cookie_ = new_secret();
  Simulations simulations_;

  static std::string new_secret();
};

}  // namespace smart_tests
