#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "server/dashboard/simulations.h"
#include "server/http.h"
#include "store/tokens.h"

namespace smart_tests {

// For `ui`, which has no tokens: the first browser to bring the code gets the workspace.
struct LocalAccess {
  std::string workspace;
  RowId workspace_id = 0;
  std::string code;
};

// The pages, and who may see them.
class Dashboard {
 public:
  Dashboard(const std::string& database, std::optional<LocalAccess> local)
      : local_(std::move(local)), simulations_(database) {}

  // All that is not below /intake, /api or /metrics.
  static bool owns(const Request& request);
  // For the log and the metrics: the page's route, with no name or secret in it.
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
