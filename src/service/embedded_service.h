#pragma once

#include <memory>
#include <string>

#include "service/service.h"

namespace smart_tests {

// The file of the embedded store in its folder.
std::string store_file(const std::string& home);

// The service in this process, on the SQLite store in `home`, which is created if need be.
// An empty `home` gives a store in memory.
std::unique_ptr<Service> open_embedded_service(const std::string& home);

}  // namespace smart_tests
