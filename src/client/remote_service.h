#pragma once

// The Service that sends each call to a server. What it cannot record during an outage waits in an outbox.

#include "client/connection.h"
#include "service/service.h"

namespace smart_tests {

std::unique_ptr<Service> open_remote_service(ServerSettings settings);

}  // namespace smart_tests
