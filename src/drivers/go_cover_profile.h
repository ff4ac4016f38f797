#pragma once

#include "drivers/driver.h"

namespace smart_tests {

// Each call of `go test` writes the command's -coverprofile anew. After a call, this adds what the earlier ones wrote.
void gather_go_cover_profile(const Job& job);

}  // namespace smart_tests
