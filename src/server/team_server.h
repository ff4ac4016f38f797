#pragma once

#include "server/dashboard/dashboard.h"
#include "server/http_server.h"

namespace smart_tests {

// Serves the workspaces of a database until it is told to stop.
void run_team_server(const Listening& listening, const std::string& database, std::size_t threads);

// Only the dashboard, of one workspace. `ready` gets the URL.
void run_local_dashboard(const Listening& listening, const std::string& database, const LocalAccess& access,
                         const std::function<void(const std::string&)>& ready);

}  // namespace smart_tests
