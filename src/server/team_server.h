#pragma once

#include "server/http_server.h"

namespace smart_tests {

// Serves the workspaces of a database until it is told to stop.
void run_team_server(const Listening& listening, const std::string& database, std::size_t threads);

}  // namespace smart_tests
