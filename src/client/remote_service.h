#pragma once

#include "client/connection.h"
#include "service/service.h"

namespace smart_tests {

std::unique_ptr<Service> open_remote_service(ServerSettings settings);

}  // namespace smart_tests
