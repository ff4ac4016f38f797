#pragma once

// The entry points of `serve` and `ui`. They connect the HTTP server to the routes, the dashboard and the thread pool,
// and check the token of every request.

#include "server/dashboard/dashboard.h"
#include "server/http_server.h"

namespace smart_tests {

// Serves all workspaces of a database until SIGTERM or SIGINT.
void run_team_server(const Listening& listening, const std::string& database, std::size_t threads);

// Serves only the dashboard, for one workspace. `ready` is called with the URL once the server is listening.
void run_local_dashboard(const Listening& listening, const std::string& database, const LocalAccess& access,
                         const std::function<void(const std::string&)>& ready);

}  // namespace smart_tests
