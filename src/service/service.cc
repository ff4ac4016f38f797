#include "service/service.h"

namespace smart_tests {

// These are defined out of line so that the whole table of calls is compiled only once.
Service::Service() = default;
Service::~Service() = default;

}  // namespace smart_tests
